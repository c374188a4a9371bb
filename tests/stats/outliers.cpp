#include "paraxis/stats/outliers.hpp"
#include "paraxis/stats/limits.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <vector>

#include "support/iris.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

using indices = std::vector<index_t>;

matrix column_of(const std::vector<double>& values) {
  return numbers(values).values;
}

vector naive_distances(const matrix& x) {
  const matrix centred = x.rowwise() - x.colwise().mean();
  const matrix covariance = centred.transpose() * centred / static_cast<double>(x.rows() - 1);
  return covariance.llt().matrixL().solve(centred.transpose()).colwise().squaredNorm();
}

TEST_CASE("critical values are the published ones", "[outliers]") {
  CHECK(near(detail::chi_squared_limit(7, 0.001), 24.322, 5e-4));
  // Grubbs and Beck (1972), at 0.025 on each side.
  CHECK(near(detail::grubbs_limit(10, 0.05), 2.290, 5e-4));
  CHECK(near(detail::grubbs_limit(100, 0.05), 3.383, 2e-3));
  // Rorabacher (1991).
  CHECK(near(detail::dixon_limit(3, 0.05), 0.970, 1e-3));
  CHECK(near(detail::dixon_limit(5, 0.10), 0.642, 1e-3));
  CHECK(near(detail::dixon_limit(7, 0.01), 0.680, 2e-3));
  CHECK(near(detail::dixon_limit(10, 0.05), 0.466, 1e-3));
  CHECK(near(detail::dixon_limit(30, 0.05), 0.298, 1e-3));
  // Three values have a closed form.
  const double exact = 0.5 + std::atan((1 - 2 * 0.8) / std::sqrt(3.0)) * 3 / std::numbers::pi;
  CHECK(near(detail::dixon_tail(3, 0.8), exact, 1e-8));
}

BACKEND_TEST("rules on cells flag what a loop over the cells does", "[outliers]") {
  matrix x = ordinary_table<T>({203, 37});
  for (const index_t col : {0, 5, 36}) x(17, col) = 1e4;
  x(202, 9) = -1e4;
  const matrix centred = x.rowwise() - x.colwise().mean();
  const matrix reach = 2.5 * (centred.colwise().norm() / std::sqrt(202.0)).replicate(203, 1);
  const auto odd = (centred.array().abs() > reach.array()).rowwise().count().eval();
  indices rows;
  indices counts;
  for (index_t row = 0; row < x.rows(); ++row) {
    if (odd[row] == 0) continue;
    rows.push_back(row);
    counts.push_back(odd[row]);
  }
  REQUIRE(odd[17] >= 3);
  for (const layout how : layouts_in_turn(2)) {
    const auto found = find_outliers(on.backend, on.table(x, how), {outlier_rule::sigma, 2.5});
    CHECK(found.rows == rows);
    CHECK(found.counts == counts);
  }
}

BACKEND_TEST("quartile fences find the four flowers that R's box plot does", "[outliers]") {
  const outlier_list found = find_outliers(on.backend, on.table(iris_table()));
  CHECK(found.rows == indices{15, 32, 33, 60});
  CHECK(found.counts == indices{1, 1, 1, 1});
  CHECK(near(found.fences[1].low, 2.05, 1e-6));

  const auto narrow = find_outliers(on.backend, on.table(column_of({0, 0, 0, 0, 0, 0, 1})));
  CHECK(narrow.rows == indices{6});
  CHECK(narrow.warnings.at(0).kind == warning_kind::no_spread);
}

BACKEND_TEST("a range holds its own bounds, and a row of weight 0 is never odd", "[outliers]") {
  const auto table = on.table(column_of({0.1, 0.3, 0.31, 0.09, 7, not_a_number}));
  const auto found = find_outliers(on.backend, table,
                                   {.rule = outlier_rule::range,
                                    .ranges = {{0, {0.1, 0.3}}},
                                    .weights = std::vector<double>{1, 1, 1, 1, 0, 0}});
  CHECK(found.rows == indices{2, 3});
  CHECK_FAILS(find_outliers(on.backend, table, {.rule = outlier_rule::range, .ranges = {{0, {0, 1}}}}),
              non_finite_value, "row 5");
}

BACKEND_TEST("Grubbs' and Dixon's tests decide the textbook cases", "[outliers]") {
  // Tietjen and Moore's readings of a uranium isotope, where G is 2.4687.
  const auto isotope = on.table(column_of({199.31, 199.53, 200.19, 245.57, 200.82, 201.92, 201.95, 202.18}));
  CHECK(find_outliers(on.backend, isotope, {outlier_rule::grubbs}).rows == indices{3});
  CHECK(find_outliers(on.backend, isotope, {outlier_rule::dixon}).rows == indices{3});

  // Q is 0.455: between the limits at 90% and at 95%.
  const auto doubtful =
      on.table(column_of({0.189, 0.167, 0.187, 0.183, 0.186, 0.182, 0.181, 0.184, 0.181, 0.177}));
  CHECK(find_outliers(on.backend, doubtful, {outlier_rule::dixon}).rows.empty());
  CHECK(find_outliers(on.backend, doubtful, {.rule = outlier_rule::dixon, .alpha = 0.1}).rows == indices{1});

  for (const outlier_rule rule : {outlier_rule::sigma, outlier_rule::grubbs, outlier_rule::dixon})
    CHECK(find_outliers(on.backend, on.table(filled({3, 2}, 0.1)), {rule}).rows.empty());
}

BACKEND_TEST("Mahalanobis distances ignore units and redundant columns", "[outliers]") {
  matrix x = whole_numbers({301, 4}, -50, 50);
  x.col(1) = x.col(0) + whole_numbers({301, 1}, -2, 2, 5);
  x.row(120) << 20, -20, 0, 0;  // Ordinary in each column.
  const vector expected = naive_distances(x);

  matrix singular(301, 6);
  singular << x * Eigen::Vector4d(0x1p40, 1, 0x1p-40, 1).asDiagonal(), x.col(1) + x.col(3),
      filled({301, 1}, 7);
  for (const matrix& table : {x, singular}) {
    const auto found = find_outliers(on.backend, on.table(table), {outlier_rule::mahalanobis});
    CHECK(found.rank == 4);
    CHECK(near(found.squared_distances, expected, 1e-9, 1e-9));
    CHECK(found.rows == indices{120});
    CHECK(found.warnings.size() == (table.cols() == 4 ? 0U : 1U));
  }
}

BACKEND_TEST("a total's rounding adds little to a Mahalanobis distance, but one wrong total stands out",
             "[outliers]") {
  const double far = std::same_as<T, float> ? 0x1p14 : 0x1p34;
  const matrix parts = rounded<T>(affine(random_matrix({5000, 2}), 500, 1.25 * far));
  matrix x(5000, 3);
  x << parts, rounded<T>(parts.rowwise().sum());
  const auto clean = find_outliers(on.backend, on.table(x), {outlier_rule::mahalanobis});
  CHECK(clean.rank == 2);
  CHECK(clean.rows.empty());
  CHECK(near(clean.squared_distances, naive_distances(parts), 0.3));

  x(123, 2) += 16 * 2 * far * epsilon<T>;  // 16 units in its last place.
  CHECK(find_outliers(on.backend, on.table(x), {outlier_rule::mahalanobis}).rows == indices{123});
}

TEST_CASE("an outlier rule says when it cannot work", "[outliers]") {
  const auto find = [](shape size, const outlier_options& options) {
    return find_outliers(serial_cpu(), random_matrix(size), options);
  };
  CHECK(find({10, 2}, {outlier_rule::sigma}).warnings.at(0).kind == warning_kind::too_few_rows);
  CHECK(find({11, 2}, {outlier_rule::sigma}).warnings.empty());
  CHECK(find({9, 40}, {outlier_rule::mahalanobis}).warnings.back().kind == warning_kind::too_few_rows);
  CHECK_REFUSES(find({31, 2}, {outlier_rule::dixon}), "3 to 30 rows, not 31");
  CHECK_REFUSES(find({2, 2}, {outlier_rule::grubbs}), "at least 3 rows");
  CHECK_REFUSES(find({9, 2}, {outlier_rule::range}), "needs a range");
  CHECK_REFUSES(find({9, 2}, {.rule = outlier_rule::range, .ranges = {{2}}}), "column 2");
  CHECK_REFUSES(find({9, 2}, {outlier_rule::mahalanobis, 3}), "takes no factor");
  CHECK_REFUSES(find({9, 2}, {.rule = outlier_rule::grubbs, .alpha = 5}), "alpha is a chance");
  CHECK_REFUSES(find({9, 2}, {.rule = outlier_rule::dixon, .weights = vector::Ones(9)}), "takes no weights");
}

}  // namespace
}  // namespace paraxis::test
