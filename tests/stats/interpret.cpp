#include "paraxis/stats/interpret.hpp"

#include <cmath>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "support/iris.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

matrix centred(const matrix& x) {
  return x.rowwise() - x.colwise().mean();
}

matrix naive_correlations(const matrix& a, const matrix& b) {
  return centred(a).colwise().normalized().transpose() * centred(b).colwise().normalized();
}

pca_interpretation interpret_on_cpu(const matrix& x, const pca_options& fit,
                                    const interpret_options& options) {
  return interpret(pca<double, cpu_backend>(fit, openmp_cpu()).fit(x, options.weights), x, options);
}

BACKEND_TEST("rows and variables are placed as their definitions say", "[interpret]") {
  const matrix x = ordinary_table<T>({83, 7});
  const double tolerance = 1e3 * epsilon<T>;
  for (const bool standardize : {false, true}) {
    const auto table = on.table(x, every_layout[standardize ? 4 : 5]);
    pca<T, Backend> model({.standardize = standardize, .whiten = standardize}, on.backend);
    const pca_interpretation found = interpret(model.fit(table), table, {.axes = 3});

    const matrix z = centred(x) * model.scale().template cast<double>().cwiseInverse().asDiagonal();
    const matrix axes = model.components().topRows(3).template cast<double>();
    const matrix scores = z * axes.transpose();
    const matrix squares = scores.cwiseAbs2();
    const matrix shares = squares * squares.colwise().sum().cwiseInverse().asDiagonal();
    CHECK(near(found.rows.coordinates, scores, tolerance * scores.norm()));
    CHECK(near(found.rows.squared_cosines(), z.rowwise().squaredNorm().cwiseInverse().asDiagonal() * squares,
               tolerance));
    CHECK(near(found.rows.contributions(), shares, tolerance));
    CHECK(near(found.rows.t_squared, 82 * shares.rowwise().sum(), 82 * tolerance));
    CHECK(near(found.rows.q_residual, (z - scores * axes).rowwise().squaredNorm(), 0.0, 30 * tolerance));
    CHECK(near(found.variables.cosines(), naive_correlations(x, scores), tolerance));
    CHECK(near(found.variables.contributions(), axes.transpose().cwiseAbs2(), tolerance));
    CHECK(near(found.cumulative_variance_ratio[6], 1, tolerance));
  }
}

BACKEND_TEST("a supplementary copy lands on its original", "[interpret]") {
  const matrix x = rounded<T>(iris_table());
  const Eigen::VectorXi species = iris_species();
  const auto table = on.table(x);
  pca<T, Backend> model({.standardize = true, .column_weights = {1, 2, 1, 0.5}}, on.backend);
  const pca_interpretation found = interpret(
      model.fit(table), table,
      {.supplementary_rows = {x.middleRows(7, 2)},
       .supplementary_variables = {affine(x.replicate(1, 9), 3, 100)},
       .categorical_variables = {{"kind", {"a", "b", "c", "unused"}, {species.begin(), species.end()}}}});

  const double tolerance = 1e3 * epsilon<T>;
  CHECK(near(found.supplementary_rows.coordinates, found.rows.coordinates.middleRows(7, 2), tolerance));
  CHECK(near(found.supplementary_rows.t_squared, found.rows.t_squared.segment(7, 2), tolerance));
  CHECK(found.supplementary_rows.name(1) == "152");
  CHECK(equal(found.supplementary_rows.contributions(), 0));
  CHECK(near(found.supplementary_variables.coordinates, found.variables.coordinates.replicate(9, 1),
             tolerance));
  CHECK(found.categories.names == std::vector<std::string>{"a", "b", "c"});
  CHECK(near(found.categories.coordinates.row(1), found.rows.coordinates.middleRows(50, 50).colwise().mean(),
             tolerance));
  CHECK(near(found.categories.squared_cosines().rowwise().sum(), 1, tolerance));
}

BACKEND_TEST("weights are interpreted as copies of rows", "[interpret]") {
  const matrix x = ordinary_table<T>({41, 5});
  vector counts = whole_numbers({41, 1}, 0, 3);
  counts[0] = 2;
  const auto table = on.table(with_skipped_rows(x, counts, not_a_number));
  const auto copies = on.table(repeat_rows(x, counts));
  pca<T, Backend> model({}, on.backend);
  const auto weighted = interpret(model.fit(table, counts), table, {.axes = 2, .weights = counts});
  const auto copied = interpret(model.fit(copies), copies, {.axes = 2});
  const double tolerance = 1e4 * epsilon<T>;
  CHECK(near(weighted.rows.contributions().row(0), 2 * copied.rows.contributions().row(0), tolerance));
  CHECK(near(weighted.rows.t_squared_limit, copied.rows.t_squared_limit, 1e-10));
  CHECK(near(weighted.rows.q_residual_limit, copied.rows.q_residual_limit, 0.0, tolerance));
}

TEST_CASE("normal rows exceed the limits as often as alpha says", "[interpret]") {
  std::mt19937_64 engine(1);
  std::normal_distribution<double> normal;
  const vector spreads = (vector(8) << 9, 6, 2, 1.5, 1, 1, 1, 0.5).finished();
  const auto draw = [&](index_t rows) -> matrix {
    return matrix::NullaryExpr(rows, 8, [&] { return normal(engine); }).eval() * spreads.asDiagonal();
  };
  const auto share_above = [](const vector& values, double limit) {
    return (values.array() > limit).cast<double>().mean();
  };
  const matrix large = draw(8000);
  for (const index_t components : {2, 8}) {
    const row_set rows = interpret_on_cpu(large, {.components = components}, {.axes = 2}).rows;
    CHECK(near(share_above(rows.q_residual, rows.q_residual_limit), 0.05, 0.01));
  }

  // Among a dozen rows, the limits for fitted and new rows are far apart.
  double fitted = 0;
  double fresh = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const auto found =
        interpret_on_cpu(draw(12).leftCols(2), {.ddof = 0}, {.supplementary_rows = {draw(12).leftCols(2)}});
    fitted += share_above(found.rows.t_squared, found.rows.t_squared_limit) / 300;
    fresh += share_above(found.supplementary_rows.t_squared, found.supplementary_rows.t_squared_limit) / 300;
  }
  CHECK(near(fitted, 0.05, 0.012));
  CHECK(near(fresh, 0.05, 0.016));
}

TEST_CASE("an interpretation keeps tiny residuals, extreme scales and null axes right", "[interpret]") {
  const matrix thin = with_deviations({50, 4}, Eigen::Vector3d(2, 1, 1e-8));
  CHECK(near(interpret_on_cpu(thin, {}, {.axes = 2}).rows.q_residual.sum() / 49, 1e-16, 0.0, 1e-6));

  const matrix x = ordinary_table<double>({30, 4});
  const row_set plain = interpret_on_cpu(x, {}, {}).rows;
  for (const double scale : {1e-200, 1e200}) {
    const row_set scaled = interpret_on_cpu(x * scale, {}, {}).rows;
    CHECK(near(scaled.squared_cosines(), plain.squared_cosines(), 1e-12));
    CHECK(near(scaled.contributions(), plain.contributions(), 1e-12));
  }

  matrix flat(30, 4);
  flat << x.leftCols(2), x.col(0) - x.col(1), filled({30, 1}, 3);
  const pca_interpretation found = interpret_on_cpu(flat, {.standardize = true}, {});
  CHECK(equal(found.rows.contributions().rightCols(2), 0));
  CHECK(equal(found.variables.squared_cosines().row(3), 0));
  CHECK(equal(found.rows.q_residual, 0));
  CHECK(near(found.rows.t_squared.sum(), 2 * 29, 1e-10));
}

TEST_CASE("an interpretation refuses what does not fit the model", "[interpret]") {
  const matrix x = ordinary_table<double>({30, 4});
  pca<double, cpu_backend> model({}, serial_cpu());
  model.fit(x);
  CHECK_REFUSES(interpret(model, x.topRows(20)), "not the table and weights that the PCA was fitted to");
  CHECK_REFUSES(interpret(model, x, {.axes = 5}), "the model has 4");
  CHECK_REFUSES(interpret(model, x, {.names = {.variables = {"a"}}}), "1 names for 4 variables");
  CHECK_REFUSES(interpret(model, x, {.supplementary_rows = {x.leftCols(3)}}), "3 columns");
  CHECK_REFUSES(interpret(model, x, {.supplementary_variables = {filled({30, 1}, infinity)}}),
                "row 0 of supplementary variable 0");
  CHECK_REFUSES(interpret(model, x, {.categorical_variables = {{"kind", {"a"}, std::vector(30, 1)}}}),
                "a label of 1");
}

TEST_CASE("new rows exceed their limit of Q as seldom as alpha says, even after few fitted ones",
          "[interpret]") {
  std::mt19937_64 source(2);
  std::normal_distribution<double> normal;
  const matrix loadings = 2 * random_matrix({2, 30});
  const auto draw = [&](index_t rows) -> matrix {
    const auto noise = [&](index_t cols) {
      return matrix::NullaryExpr(rows, cols, [&] { return normal(source); }).eval();
    };
    const matrix factors = noise(2);
    return factors * loadings + noise(30);
  };
  for (const bool standardize : {false, true}) {
    double beyond = 0;
    double beyond_fitted_limit = 0;
    for (int table = 0; table < 20; ++table) {
      const matrix x = draw(25);
      const auto found =
          interpret_on_cpu(x, {.standardize = standardize}, {.axes = 4, .supplementary_rows = {draw(100)}});
      const Eigen::ArrayXd residuals = found.supplementary_rows.q_residual;
      beyond += (residuals > found.supplementary_rows.q_residual_limit).cast<double>().mean() / 20;
      beyond_fitted_limit += (residuals > found.rows.q_residual_limit).cast<double>().mean() / 20;
    }
    CHECK(near(beyond, 0.05, 0.03));
    CHECK(beyond_fitted_limit > 0.3);
  }
}

}  // namespace
}  // namespace paraxis::test
