#include "paraxis/stats/describe.hpp"

#include <cmath>
#include <vector>

#include "support/iris.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

using list = std::vector<double>;

// The figures are those of R's summary(iris), sd and cor.
BACKEND_TEST("Iris is described as R describes it", "[describe]") {
  for (const layout how : layouts_in_turn(2)) {
    const column_statistics found = describe(on.backend, on.table(iris_table(), how));
    CHECK(found.rows == 150);
    CHECK(near(found.mean, list{5.843333, 3.057333, 3.758, 1.199333}, 1e-6));
    CHECK(near(found.deviation, list{0.8280661, 0.4358663, 1.7652982, 0.7622377}, 1e-6));
    CHECK(near(found.minimum, list{4.3, 2, 1, 0.1}, 1e-6));
    CHECK(near(found.lower_quartile, list{5.1, 2.8, 1.6, 0.3}, 1e-6));
    CHECK(near(found.median, list{5.8, 3, 4.35, 1.3}, 1e-6));
    CHECK(near(found.upper_quartile, list{6.4, 3.3, 5.1, 1.8}, 1e-6));
    CHECK(near(found.maximum, list{7.9, 4.4, 6.9, 2.5}, 1e-6));
    CHECK(near(found.interquartile_range(), list{1.3, 0.5, 3.5, 1.5}, 1e-6));
    CHECK(near(found.correlation.col(0), list{1, -0.1175698, 0.8717538, 0.8179411}, 1e-6));
    CHECK(found.warnings.empty());
  }
}

BACKEND_TEST("a description loses nothing to an offset, and names a constant column", "[describe]") {
  const double offset = 0.25 / epsilon<T>;
  matrix x(1001, 3);
  for (index_t row = 0; row < x.rows(); ++row) {
    const double step = row == 0 ? 0 : 1 - 2 * static_cast<double>(row % 2);
    x.row(row) << offset + step, 0.1, -step;
  }
  const column_statistics found = describe(on.backend, on.table(x));
  CHECK(equal(found.mean[0], offset));
  CHECK(near(found.deviation, list{1, 0, 1}, 0.0, 4 * epsilon<double>));
  CHECK(near(found.correlation.col(0), list{1, 0, -1}, 4 * epsilon<double>));
  REQUIRE(found.warnings.size() == 1);
  CHECK(found.warnings[0].columns == std::vector<index_t>{1});

  const column_statistics brief = describe(on.backend, on.table(x), {.ddof = 0, .correlation = false});
  CHECK(brief.correlation.size() == 0);
  CHECK(near(brief.deviation[0], std::sqrt(1000.0 / 1001), 4 * epsilon<double>));
}

BACKEND_TEST("weights describe a table as copies of its rows do", "[describe]") {
  const matrix x = ordinary_table<T>({61, 5});
  const vector counts = whole_numbers({61, 1}, 0, 3);
  const auto weighted =
      describe(on.backend, on.table(with_skipped_rows(x, counts, infinity)), {.weights = counts});
  const auto copied = describe(on.backend, on.table(repeat_rows(x, counts)));
  CHECK(weighted.weight == copied.weight);
  CHECK(near(weighted.deviation, copied.deviation, 0.0, 1e-13));
  CHECK(equal(weighted.lower_quartile, copied.lower_quartile));
  CHECK(equal(weighted.maximum, copied.maximum));
  CHECK(near(weighted.correlation, copied.correlation, 1e-13));
  CHECK_REFUSES(describe(on.backend, on.table(x.topRows(1))), "more rows than ddof");
}

}  // namespace
}  // namespace paraxis::test
