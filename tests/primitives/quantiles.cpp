#include "paraxis/primitives/quantiles/quantiles.hpp"

#include "paraxis/primitives/quantiles/kernels.hpp"

#include "paraxis/primitives/quantiles/cpu/order_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "support/rig.hpp"

namespace paraxis::test {
namespace {

const std::vector<double> usual{0.25, 0.5, 0.75};

matrix by_sorting(matrix x, const std::vector<double>& probabilities) {
  matrix expected(std::ssize(probabilities), x.cols());
  for (index_t col = 0; col < x.cols(); ++col) {
    std::sort(x.col(col).data(), x.col(col).data() + x.rows());
    for (index_t i = 0; i < expected.rows(); ++i) {
      const double position = probabilities[i] * static_cast<double>(x.rows() - 1);
      const auto below = static_cast<index_t>(position);
      const long double low = x(below, col);
      const long double high = x(std::min(below + 1, x.rows() - 1), col);
      expected(i, col) = static_cast<double>(low + (high - low) * (position - std::floor(position)));
    }
  }
  return expected;
}

/// Random, in order, with few values, constant, periodic, huge and subnormal.
template <class T>
matrix awkward_columns(index_t rows) {
  matrix x = random_matrix({rows, 9});
  x.col(1).setLinSpaced(7, -3);
  x.col(2) = whole_numbers({rows, 1}, 0, 1);
  x.col(3) = whole_numbers({rows, 1}, -40, 40);
  x.col(4).setConstant(-2.5);
  for (index_t row = 0; row < rows; ++row) x(row, 5) += static_cast<double>(row % 16);
  x.col(6) *= std::numeric_limits<T>::max();
  x.col(7) = x.col(3) * std::numeric_limits<T>::denorm_min();
  return rounded<T>(x);
}

template <class T>
verdict agrees(const numbers& actual, const matrix& x, const std::vector<double>& probabilities) {
  const matrix slack =
      (x.cwiseAbs().colwise().maxCoeff() * epsilon<T>).array() + std::numeric_limits<T>::denorm_min();
  return near(actual, by_sorting(x, probabilities), slack.replicate(std::ssize(probabilities), 1));
}

BACKEND_TEST("quantiles are those of the sorted columns", "[quantiles]") {
  const std::vector<double> many{1, 0, 0.5, 0.1, 0.99, 0.3, 0.5, 0.62, 0.77};
  index_t turn = 0;
  for (const index_t rows : {1, 2, 3, 10, 257}) {
    const matrix x = awkward_columns<T>(rows);
    for (const layout how : layouts_in_turn(turn++)) {
      CAPTURE(rows, how);
      CHECK(agrees<T>(quantiles(on.backend, on.table(x, how), many), x, many));
    }
  }
}

BACKEND_TEST("a long table's quantiles are exact too", "[quantiles]") {
  const std::vector<double> probabilities{0, 0.25, 0.5, 0.51, 0.75, 1};
  static const matrix x = awkward_columns<T>(70'001);
  static const matrix expected = by_sorting(x, probabilities);
  for (const layout how : layouts_in_turn(2)) {
    CAPTURE(how);
    CHECK(equal(quantiles(on.backend, on.table(x, how), probabilities), expected));
  }
}

LARGE_TEST("quantiles of a long table that is wider than a tile", "[quantiles]") {
  static const matrix x = rounded<float>(random_matrix({33'001, 131}));
  static const matrix expected = by_sorting(x, usual);
  CHECK(equal(quantiles(on.backend, on.table(x), usual), expected));
}

TEST_CASE("a sample that misleads costs only time", "[quantiles]") {
  matrix x = random_matrix({40'001, 3});
  const detail::cpu::sample_plan plan(x.rows(), {20'000});
  REQUIRE(plan.pays());
  for (index_t draw = 0; draw < plan.size(); ++draw) x.row(plan.row(draw)) += Eigen::RowVector3d(9, 0, -9);
  CHECK(equal(quantiles(openmp_cpu(), x, usual), by_sorting(x, usual)));
}

BACKEND_TEST("a whole weight acts on quantiles as copies of its row", "[quantiles]") {
  const std::vector<double> probabilities{0, 0.25, 0.4, 0.5, 1};
  const matrix x = awkward_columns<T>(53);
  for (const int most : {1, 5}) {
    const vector counts = whole_numbers({53, 1}, 0, most);
    const auto table = on.table(with_skipped_rows(x, counts, not_a_number));
    CHECK(agrees<T>(quantiles(on.backend, table, probabilities, counts), repeat_rows(x, counts),
                    probabilities));
  }
  CHECK(agrees<T>(quantiles(on.backend, on.table(x), usual, vector::Constant(53, 1.0 / 53)), x, usual));
}

BACKEND_TEST("quantiles refuse what has no order", "[quantiles]") {
  matrix x = random_matrix({9, 2});
  CHECK_REFUSES(quantiles(on.backend, on.table(x), {25}), "from 0 to 1, not 25");
  CHECK_REFUSES(quantiles(on.backend, on.table(x), {}), "no probability");
  x(4, 1) = not_a_number;
  CHECK_FAILS(quantiles(on.backend, on.table(x), usual), non_finite_value, "row 4, column 1");
}

}  // namespace
}  // namespace paraxis::test
