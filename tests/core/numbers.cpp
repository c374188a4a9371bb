#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "paraxis/core/random.hpp"
#include "paraxis/core/scalar.hpp"
#include "support/catch.hpp"

namespace paraxis::test {
namespace {

using limits = std::numeric_limits<double>;

TEST_CASE("is_finite and power_of_two_within read the exponent", "[core]") {
  CHECK(detail::is_finite(limits::lowest()));
  CHECK(detail::is_finite(limits::denorm_min()));
  CHECK(!detail::is_finite(-limits::infinity()));
  CHECK(!detail::is_finite(limits::quiet_NaN()));
  CHECK(detail::power_of_two_within(8) == 8);
  CHECK(detail::power_of_two_within(0.49) == 0.25);
  CHECK(detail::power_of_two_within(limits::max()) == 0x1p1023);
  CHECK(detail::power_of_two_within(limits::denorm_min()) == 0);
}

TEST_CASE("the stream of seed 0 is that of SplitMix64", "[core]") {
  const auto as_draw = [](std::uint64_t bits) {
    return std::ldexp(static_cast<double>(bits >> 11U), -52) - 1;
  };
  CHECK(detail::signed_uniform(0, 0) == as_draw(0xe220a8397b1dcdafULL));
  CHECK(detail::signed_uniform(0, 1) == as_draw(0x6e789e6aa1b965f4ULL));
}

TEST_CASE("draws are uniform, and unrelated to those of the next seed", "[core]") {
  constexpr int draws = 100'000;
  std::array<int, 10> bins{};
  double products = 0;
  for (int counter = 0; counter < draws; ++counter) {
    const double draw = detail::signed_uniform(1, counter);
    ++bins.at(static_cast<int>(std::floor((draw + 1) * 5)));
    products += draw * detail::signed_uniform(2, counter);
  }
  // Each within four standard deviations.
  for (const int count : bins) CHECK(std::abs(count - draws / 10) < 4 * std::sqrt(draws * 0.1 * 0.9));
  CHECK(std::abs(products) < 4 * std::sqrt(draws) / 3);
}

}  // namespace
}  // namespace paraxis::test
