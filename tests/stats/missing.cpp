#include "paraxis/primitives/reductions/missing.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <random>
#include <vector>

#include "paraxis/primitives/correlation/covariance.hpp"
#include "paraxis/stats.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

/// Columns 1, 2 and 5 lose about a third of their cells.
matrix with_gaps(matrix x) {
  const matrix draws = random_matrix({x.rows(), x.cols()}, 9);
  for (const index_t col : {1, 2, 5})
    x.col(col) = (draws.col(col).array() > 0.3).select(not_a_number, x.col(col));
  return x;
}

std::vector<index_t> places_of_numbers(const vector& values) {
  std::vector<index_t> places;
  for (index_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) places.push_back(i);
  }
  return places;
}

BACKEND_TEST("gaps are filled with the means of the cells that are there", "[missing]") {
  const vector weights = random_weights(701);
  const matrix x = with_gaps(rounded<T>(affine(ordinary_table<T>({701, 6}), 1, 1e4)));
  const auto found = present_means(on.backend, on.table(with_skipped_rows(x, weights, infinity)), weights);
  matrix expected = x;
  for (index_t col = 0; col < x.cols(); ++col) {
    const std::vector<index_t> rows = places_of_numbers(x.col(col));
    CHECK(near(found.weights[col], weights(rows).sum(), 0.0, sum_error(701)));
    CHECK(near(found.means[col], weights(rows).dot(x.col(col)(rows)) / weights(rows).sum(), 0.0,
               sum_error(701)));
    expected.col(col) = x.col(col).array().isNaN().select(found.means[col], x.col(col));
  }
  CHECK(equal(fill_missing(on.backend, on.table(x), found.means), rounded<T>(expected)));
}

BACKEND_TEST("a column without cells has no weight, and infinity is no gap", "[missing]") {
  matrix x{{1, not_a_number, not_a_number}, {3, not_a_number, 5}};
  const auto found = present_means(on.backend, on.table(x));
  CHECK(equal(found.means, vector{{2, 0, 5}}));
  CHECK(equal(found.weights, vector{{2, 0, 1}}));
  CHECK_REFUSES(describe(on.backend, on.table(x), {.skip_missing = true}),
                "column 1 (counting from 0) has no value");
  CHECK_REFUSES(fill_missing(on.backend, on.table(x), vector{{1, 2}}), "3 columns");
  CHECK_REFUSES(fill_missing(on.backend, on.table(x), vector{{1, 2, not_a_number}}), "column 2");
  x(1, 2) = infinity;
  CHECK_REFUSES(present_means(on.backend, on.table(x)), "row 1, column 2");
  for (const outlier_rule rule : {outlier_rule::iqr, outlier_rule::mahalanobis})
    CHECK_REFUSES(find_outliers(on.backend, on.table(x), {.rule = rule, .skip_missing = true}),
                  "row 1, column 2");
}

BACKEND_TEST("a column's fences and figures are those of its cells alone", "[missing][outliers]") {
  matrix x = with_gaps(ordinary_table<T>({29, 6}));
  x(4, 1) = 1e4;
  const column_statistics figures = describe(on.backend, on.table(x), {.skip_missing = true});
  CHECK(near(figures.correlation,
             correlation(on.backend, fill_missing(on.backend, on.table(x), figures.mean)), 8 * epsilon<T>));
  for (const outlier_rule rule :
       {outlier_rule::iqr, outlier_rule::sigma, outlier_rule::grubbs, outlier_rule::dixon}) {
    INFO(name_of(rule));
    const outlier_list found = find_outliers(on.backend, on.table(x), {.rule = rule, .skip_missing = true});
    std::vector<bool> is_odd(29);
    for (index_t col = 0; col < x.cols(); ++col) {
      const std::vector<index_t> rows = places_of_numbers(x.col(col));
      const auto cells = on.table(x.col(col)(rows));
      const outlier_list alone = find_outliers(on.backend, cells, {.rule = rule});
      CHECK(near(vector{{found.fences[col].low, found.fences[col].high}},
                 vector{{alone.fences[0].low, alone.fences[0].high}}, 1e-10));
      for (const index_t row : alone.rows) is_odd[rows[row]] = true;
      const column_statistics own = describe(on.backend, cells);
      CHECK(near(vector{{figures.deviation[col], figures.median[col], figures.maximum[col]}},
                 vector{{own.deviation[0], own.median[0], own.maximum[0]}}, 1e-10));
    }
    CHECK(is_odd[4]);
    CHECK(std::ssize(found.rows) == std::ranges::count(is_odd, true));
    CHECK(std::ranges::all_of(found.rows, [&](index_t row) { return is_odd[row]; }));
    CHECK(odd_cells_of(found, x, 4).find("nan") == std::string::npos);
  }
}

BACKEND_TEST("a column with too few cells gets no fence", "[missing][outliers]") {
  const matrix x{{1, 7}, {2, not_a_number}, {3, not_a_number}, {4, not_a_number}};
  const outlier_list found =
      find_outliers(on.backend, on.table(x), {.rule = outlier_rule::grubbs, .skip_missing = true});
  CHECK(found.rows.empty());
  CHECK(found.fences[1].high == infinity);
  CHECK(found.warnings.at(0).columns == std::vector<index_t>{1});
}

BACKEND_TEST("a row with gaps has the Mahalanobis distance of its cells", "[missing][outliers]") {
  const matrix x = with_gaps(ordinary_table<T>({150, 6}));
  const matrix complete = x(places_of_numbers(x.rowwise().sum()), Eigen::indexing::all);
  const vector mean = complete.colwise().mean();
  const matrix centred = complete.rowwise() - mean.transpose();
  const matrix covariance = centred.transpose() * centred / static_cast<double>(complete.rows() - 1);
  vector expected(x.rows());
  for (index_t row = 0; row < x.rows(); ++row) {
    const std::vector<index_t> cols = places_of_numbers(x.row(row));
    const vector gap = (x.row(row).transpose() - mean)(cols);
    expected[row] = gap.dot(matrix(covariance(cols, cols)).llt().solve(gap));
  }
  const outlier_list found =
      find_outliers(on.backend, on.table(x), {.rule = outlier_rule::mahalanobis, .skip_missing = true});
  CHECK(near(found.squared_distances, expected, 1e-8, 1e-8));
}

TEST_CASE("normal rows with gaps are odd as seldom as alpha says", "[missing][outliers]") {
  std::mt19937_64 source(1);
  std::normal_distribution<double> normal;
  double odd = 0;
  constexpr int tables = 100;
  for (int table = 0; table < tables; ++table) {
    const matrix x =
        matrix::NullaryExpr(60, 6, [&] { return normal(source); }).eval() * random_matrix({6, 6});
    const auto found = find_outliers(
        serial_cpu(), with_gaps(x), {.rule = outlier_rule::mahalanobis, .alpha = 0.05, .skip_missing = true});
    odd += static_cast<double>(found.rows.size()) / (60 * tables);
  }
  CHECK(near(odd, 0.04, 0.02));
}

}  // namespace
}  // namespace paraxis::test
