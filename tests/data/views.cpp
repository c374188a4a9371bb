#include <array>
#include <set>
#include <span>
#include <type_traits>
#include <vector>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/data/view.hpp"
#include "support/catch.hpp"

namespace paraxis::test {
namespace {

using detail::matrix_ref;

static_assert(std::is_convertible_v<matrix_view<float, host_space>, matrix_view<const float, host_space>>);
static_assert(!std::is_convertible_v<matrix_view<const float, host_space>, matrix_view<float, host_space>>);
static_assert(!std::is_convertible_v<matrix_view<float, device_space>, matrix_view<float, host_space>>);
static_assert(!std::is_invocable_v<matrix_view<float, device_space>, index_t, index_t>);

constexpr std::array<double, 8> counting{0, 1, 2, 3, 4, 5, 6, 7};

TEST_CASE("a view of a span checks that the span holds it", "[core]") {
  const std::span values(counting);
  CHECK(host_view(values, 2, 4, row_major)(1, 2) == 6);
  CHECK(host_view(values.first(7), 2, 3, row_major, 4)(1, 2) == 6);
  CHECK(host_view(values.first(0), 0, 3, column_major).cols() == 3);
  CHECK_REFUSES(host_view(values, 3, 3, row_major), "a span of 8 values is not a 3 x 3 matrix");
  CHECK_REFUSES(host_view(values, 2, 3, row_major), "a span of 8 values is not a 2 x 3 matrix");
  CHECK_REFUSES(host_view(values.first(7), 2, 3, column_major, 3), "with that stride");
  CHECK_REFUSES(host_view(values, -2, -4, row_major), "a view cannot be -2 x -4");

  std::vector<float> written(6);
  host_view(std::span(written), 3, 2, column_major)(2, 1) = 5;
  CHECK(written.back() == 5);
}

TEST_CASE("a view finds its entries by its order and stride", "[core]") {
  CHECK(host_view(counting.data(), 2, 3, row_major)(1, 2) == 5);
  CHECK(host_view(counting.data(), 2, 3, row_major, 4)(1, 2) == 6);
  CHECK(host_view(counting.data(), 2, 3, column_major)(0, 2) == 4);
  CHECK(detail::ref_of(host_view(counting.data(), 2, 3, column_major, 3))(1, 2) == 7);
  CHECK(detail::ref_of(device_view(counting.data(), 2, 3, row_major)).on_device);
}

TEST_CASE("a view that describes no matrix is refused", "[core]") {
  CHECK_REFUSES(host_view(counting.data(), -1, 3, row_major), "a view cannot be -1 x 3");
  CHECK_REFUSES(host_view(counting.data(), 2, 3, row_major, 2),
                "a stride of 2 is shorter than the view's rows of 3");
  CHECK_REFUSES(device_view(counting.data(), 2, 3, column_major, 1), "the view's columns of 2");
  CHECK_REFUSES(host_view<float>(nullptr, 2, 3, row_major), "a view's data pointer is null");
  CHECK(host_view<float>(nullptr, 0, 3, row_major).rows() == 0);
}

std::vector<matrix_ref<const double>> blocks_of(const matrix_ref<const double>& whole) {
  std::vector<matrix_ref<const double>> blocks;
  for (index_t first = 0; first < whole.rows * whole.cols; ++first) {
    const index_t row = first / whole.cols;
    const index_t col = first % whole.cols;
    for (index_t height = 1; row + height <= whole.rows; ++height) {
      for (index_t width = 1; col + width <= whole.cols; ++width) {
        blocks.push_back(whole.block(row, col, height, width));
      }
    }
  }
  return blocks;
}

bool share_an_entry(const matrix_ref<const double>& a, const matrix_ref<const double>& b) {
  std::set<const double*> entries;
  for (const auto& block : {a, b}) {
    for (index_t i = 0; i < block.rows * block.cols; ++i)
      entries.insert(&block(i / block.cols, i % block.cols));
  }
  return std::ssize(entries) < a.rows * a.cols + b.rows * b.cols;
}

TEST_CASE("blocks of one matrix overlap just when they share an entry", "[core]") {
  const std::array<double, 12> memory{};
  for (const storage_order order : {row_major, column_major}) {
    const auto blocks = blocks_of(detail::packed_ref(memory.data(), 3, 4, order));
    for (const auto& a : blocks) {
      for (const auto& b : blocks) REQUIRE(detail::may_overlap(a, b) == share_an_entry(a, b));
    }
  }
}

TEST_CASE("an overlap is not missed, whatever the strides", "[core]") {
  const std::array<double, 12> memory{};
  const auto forwards = blocks_of(detail::packed_ref(memory.data(), 3, 4));
  const matrix_ref<const double> by_columns = detail::packed_ref(memory.data(), 3, 4, column_major);
  const matrix_ref<const double> upside_down{&memory[8], 3, 4, -4, 1};
  const matrix_ref<const double> backwards{&memory[11], 3, 4, -4, -1};
  for (const auto& whole : {by_columns, upside_down, backwards}) {
    for (const auto& a : blocks_of(whole)) {
      for (const auto& b : forwards) {
        if (share_an_entry(a, b)) REQUIRE((detail::may_overlap(a, b) && detail::may_overlap(b, a)));
      }
    }
  }
}

TEST_CASE("a mapped table's blocks and transpose read as it does", "[core]") {
  const std::array<detail::column_map, 2> maps{{{}, {.prescale = 2, .origin = 4, .factor = 3, .offset = 1}}};
  const std::array<double, 4> row_factors{1, 0, 0.5, 2};
  const detail::mapped_table<double> table{detail::packed_ref(counting.data(), 4, 2), maps.data(),
                                           row_factors.data()};
  CHECK(table(3, 1) == ((7 * 2 - 4) * 3 - 1) * 2);
  CHECK(table(1, 1) == 0);
  CHECK(table.transposed()(1, 3) == table(3, 1));
  CHECK(table.block(2, 1, 2, 1)(1, 0) == table(3, 1));
  CHECK(table.transposed().block(1, 2, 1, 2)(0, 1) == table(3, 1));
}

}  // namespace
}  // namespace paraxis::test
