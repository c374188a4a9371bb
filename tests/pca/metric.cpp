#include <Eigen/Eigenvalues>
#include <cmath>

#include "paraxis/stats/interpret.hpp"
#include "support/pca_rig.hpp"
#include "support/sources.hpp"

// PCA in a full metric.
namespace paraxis::test {
namespace {

/// Far from diagonal, with columns of unlike sizes.
matrix full_metric(index_t cols) {
  const matrix root = random_matrix({2 * cols, cols}, 7) * falling(cols, 5).asDiagonal();
  return cross_product(root, root);
}

/// The triplet (X, M, D) by its definition, M V M u = variance M u, in long double.
struct triplet {
  using wide = Eigen::MatrixX<long double>;

  triplet(const matrix& x, const matrix& metric, const pca_options& options, const vector& weights = {}) {
    const reference_moments moments(x, weights, options.ddof);
    const vector scale = options.standardize ? moments.deviation : vector::Ones(x.cols());
    const wide scaling = scale.cast<long double>().cwiseInverse().asDiagonal();
    const wide m = metric.cast<long double>();
    const wide v = scaling * moments.root.transpose() * moments.root * scaling;
    const Eigen::GeneralizedSelfAdjointEigenSolver<wide> solver(m * v * m, m);
    const index_t kept = options.components.value_or(x.cols());
    wide u = solver.eigenvectors().rowwise().reverse().leftCols(kept);
    for (auto axis : u.colwise()) {
      index_t largest = 0;
      axis.cwiseProduct(m.diagonal().cwiseSqrt()).cwiseAbs().maxCoeff(&largest);
      if (axis[largest] < 0) axis *= -1;
    }
    const wide z = moments.centre(x) * scaling;
    const wide left = z - z * m * u * u.transpose();
    axes = u.transpose().cast<double>();
    variances = solver.eigenvalues().reverse().head(kept).cast<double>();
    total = static_cast<double>((v * m).trace());
    scores = (z * m * u).cast<double>();
    nearest = x - left.cast<double>() * scale.asDiagonal();
    squared_lengths = (z * m).cwiseProduct(z).rowwise().sum().cast<double>();
    residuals = (left * m).cwiseProduct(left).rowwise().sum().cast<double>();
  }

  matrix axes;
  vector variances;
  double total;
  matrix scores;
  matrix nearest;
  vector squared_lengths;
  vector residuals;
};

template <class T>
constexpr double metric_error = std::same_as<T, float> ? 2e-5 : 1e-10;

template <class T>
verdict is_like(const numbers& actual, const numbers& expected) {
  return near(actual, expected, metric_error<T> * expected.values.cwiseAbs().maxCoeff());
}

template <class T, class Backend, class Space>
void check_triplet(const rig<T, Backend, Space>& on, const pca<T, Backend>& model, const matrix& x,
                   const triplet& expected) {
  CHECK(near(model.variances(), expected.variances, 0.0, metric_error<T>));
  CHECK(near(model.variance_ratio(), expected.variances / expected.total, 0.0, metric_error<T>));
  CHECK(is_like<T>(model.components(), expected.axes));
  matrix scores = expected.scores;
  if (model.options().whiten) scores *= expected.variances.cwiseSqrt().cwiseInverse().asDiagonal();
  CHECK(is_like<T>(model.transform(on.table(x)), scores));
  CHECK(is_like<T>(model.transform(on.sparse(x)), scores));
  CHECK(is_like<T>(model.inverse_transform(on.table(scores)), expected.nearest));
  CHECK(model.warnings().empty());
}

BACKEND_TEST("a pca in a metric diagonalises V M, on tall and wide tables", "[pca][metric]") {
  for (const shape size : {shape{90, 37}, {12, 33}, {9, 1}}) {
    const matrix x = ordinary_table<T>(size);
    const matrix metric = full_metric(size.cols);
    for (const bool is_plain : {true, false}) {
      const vector weights = is_plain ? vector() : random_weights(size.rows);
      pca_options options{.components = std::min<index_t>(size.cols, 4),
                          .standardize = !is_plain,
                          .metric = metric,
                          .whiten = !is_plain,
                          .ddof = is_plain ? 1.0 : 0.0};
      const triplet expected(x, metric, options, weights);
      for (const pca_method method : {pca_method::automatic, pca_method::covariance, pca_method::qr}) {
        CAPTURE(size, is_plain, name_of(method));
        options.method = method;
        const auto model = fit(on, x, options, weights, every_layout[is_plain ? 1 : 4]);
        CHECK((method == pca_method::automatic || model.method() == method));
        check_triplet(on, model, x, expected);
      }
    }
  }
}

BACKEND_TEST("a metric holds over sources, budgets, partial fits and merges", "[pca][metric]") {
  const matrix x = ordinary_table<T>({70, 6});
  const pca_options options{.components = 3, .standardize = true, .metric = full_metric(6)};
  const triplet expected(x, full_metric(6), options);
  const pca<T, Backend> blank(options, on.backend);
  const auto with = [&](const matrix& rows) { return pca<T, Backend>(blank).partial_fit(on.table(rows)); };
  check_triplet(on, pca<T, Backend>(blank).fit(table_source<T>(x).once()), x, expected);
  check_triplet(on, pca<T, Backend>(options, budgeted(on.backend, budget_for(9, 6))).fit(on.table(x)), x,
                expected);
  check_triplet(on, with(x.topRows(3)).partial_fit(on.table(x.bottomRows(67))), x, expected);
  check_triplet(on, with(x.topRows(30)).merge(with(x.bottomRows(40))), x, expected);
}

BACKEND_TEST("rows and variables are interpreted in the metric", "[interpret][metric]") {
  const matrix x = ordinary_table<T>({50, 6});
  const matrix metric = full_metric(6);
  const pca_options options{.components = 2, .metric = metric};
  const triplet expected(x, metric, options);
  const auto found = interpret(fit(on, x, options), on.table(x), {.supplementary_rows = {x.topRows(2)}});
  const matrix squares = expected.scores.cwiseAbs2();
  CHECK(is_like<T>(found.rows.coordinates, expected.scores));
  CHECK(is_like<T>(found.rows.distances, expected.squared_lengths.cwiseSqrt()));
  CHECK(is_like<T>(found.rows.q_residual, expected.residuals));
  CHECK(is_like<T>(found.rows.t_squared, squares * expected.variances.cwiseInverse()));
  CHECK(is_like<T>(found.supplementary_rows.q_residual, expected.residuals.head(2)));
  const matrix both = (matrix(50, 8) << x, expected.scores).finished();
  CHECK(is_like<T>(found.variables.cosines(), reference_moments(both).correlation().topRightCorner(6, 2)));
  CHECK(is_like<T>(found.variables.contributions(),
                   transposed(expected.axes.cwiseProduct(product(expected.axes, metric)))));
}

BACKEND_TEST("a diagonal metric is the same as column weights", "[pca][interpret][metric]") {
  matrix x = ordinary_table<T>({40, 5});
  x.col(3).setConstant(2);
  const vector diagonal{{0.01, 30, 1, 2, 7}};
  const vector weights = random_weights(40);
  for (const bool standardize : {false, true}) {
    const auto results_of = [&](pca_options options) {
      options.components = 2;
      options.standardize = standardize;
      const auto model = fit(on, x, options, weights);
      const auto found =
          interpret(model, on.table(x), {.weights = weights, .supplementary_rows = {x.topRows(2)}});
      const auto scores = model.transform(on.table(x));
      return std::vector<numbers>{model.variances(),
                                  model.variance_ratio(),
                                  static_cast<double>(model.rank()),
                                  scores,
                                  model.inverse_transform(scores),
                                  found.rows.squared_cosines(),
                                  found.rows.q_residual,
                                  found.rows.q_residual_limit,
                                  found.supplementary_rows.q_residual_limit,
                                  found.variables.coordinates,
                                  found.variables.masses,
                                  found.variables.contributions()};
    };
    const auto actual = results_of({.metric = matrix(diagonal.asDiagonal())});
    const auto expected = results_of({.column_weights = {diagonal.begin(), diagonal.end()}});
    for (std::size_t i = 0; i < actual.size(); ++i) {
      CAPTURE(standardize, i);
      CHECK(is_like<T>(actual[i], expected[i]));
    }
  }
}

BACKEND_TEST("Mahalanobis' metric gives unit variances, however much it cancels", "[pca][metric]") {
  const matrix x = rounded<T>(with_deviations({60, 5}, falling(5, 1e3)));
  const matrix inverse = reference_moments(x).covariance().inverse();
  const auto model = fit(on, x, {.metric = inverse});
  CHECK(near(model.variances(), 1, 1e-9 + 8 * epsilon<T>));
  CHECK(model.rank() == 5);
}

BACKEND_TEST("axes beyond the rank are orthonormal in the metric too", "[pca][metric]") {
  for (const shape size : {shape{30, 6}, {5, 6}}) {
    const matrix x = product(whole_numbers({size.rows, 2}, -9, 9), whole_numbers({2, 6}, -9, 9, 2));
    const auto model = fit(on, x, {.metric = full_metric(6), .whiten = true, .null_axis = true});
    const matrix axes = model.components().template cast<double>();
    const index_t count = std::min(size.rows, size.cols);
    CHECK(model.rank() == 2);
    CHECK(is_like<T>(axes * full_metric(6) * transposed(axes), matrix::Identity(count, count)));
    CHECK(equal(model.transform(on.table(x)).rightCols(count - 2), 0));
  }
}

BACKEND_TEST("rounding that a metric magnifies adds nothing to the rank", "[pca][metric]") {
  // The columns share a large factor, which the metric all but removes.
  const matrix common = affine(whole_numbers({40, 1}, -9, 9), 1e4).replicate(1, 6);
  const matrix x = common + product(whole_numbers({40, 1}, -9, 9, 2), whole_numbers({1, 6}, -9, 9, 3));
  CHECK(fit(on, x, {.metric = affine(matrix::Identity(6, 6), 1 + 1e-9, -1.0 / 6)}).rank() == 2);
}

LARGE_TEST("a metric goes with float products and with Lanczos on the covariances", "[pca][metric]") {
  // In the metric U'U, a PCA of x is the ordinary one of x U'.
  for (const shape size : {shape{9000, 30}, {700, 530}}) {
    const matrix x = rounded<T>(random_matrix(size) * falling(size.cols, 20).asDiagonal());
    matrix root = matrix::Identity(size.cols, size.cols);
    root.diagonal(1).setConstant(-0.5);
    matrix mixed = x;
    mixed.leftCols(size.cols - 1) -= 0.5 * x.rightCols(size.cols - 1);
    const auto model = fit(on, x, {.components = 3, .metric = cross_product(root, root)});
    const auto plain = pca<double, cpu_backend>({.components = 3}, openmp_cpu()).fit(mixed);
    CHECK(near(model.variances(), plain.variances(), 0.0, metric_error<T>));
    CHECK(near(model.variance_ratio(), plain.variance_ratio(), 0.0, metric_error<T>));
    CHECK(near(model.transform(on.table(x)).cwiseAbs(), plain.transform(mixed).cwiseAbs(),
               100 * metric_error<T>));
  }
}

TEST_CASE("a matrix that is no metric is refused", "[pca][metric]") {
  CHECK_REFUSES(metric_matrix(matrix::Ones(2, 3)), "must be square and not empty, and it is 2 x 3");
  CHECK_REFUSES(metric_matrix(matrix(0, 0)), "must be square and not empty");
  CHECK_REFUSES(metric_matrix(matrix{{1, 0}, {not_a_number, 1}}), "NaN or infinity in row 1, column 0");
  CHECK_REFUSES(metric_matrix(matrix{{1, 0}, {0.01, 1}}), "not symmetric: row 1, column 0");
  CHECK_REFUSES(metric_matrix(matrix{{1, 0}, {0, 0}}), "not positive definite: its diagonal has 0 in row 1");
  CHECK_REFUSES(metric_matrix(matrix{{1, 2}, {2, 1}}), "not positive definite: its leading 2 x 2");
  CHECK_REFUSES(metric_matrix(affine(matrix::Identity(7, 7), 1, -1.0 / 7)), "its leading 7 x 7");
}

BACKEND_TEST("what a metric cannot go with is refused", "[pca][metric]") {
  const matrix x = ordinary_table<T>({20, 3});
  const metric_matrix metric = full_metric(3);
  pca<T, Backend> model({.metric = metric}, on.backend);
  CHECK_REFUSES(fit(on, x.leftCols(2), {.metric = metric}), "the metric is 3 x 3, but there are 2 columns");
  CHECK_REFUSES(model.partial_fit(on.table(x.leftCols(2))), "the metric is 3 x 3, but there are 2 columns");
  CHECK_REFUSES(fit(on, x, {.column_weights = {1, 1, 1}, .metric = metric}), "not both");
  for (const pca_method method : {pca_method::gram, pca_method::randomized, pca_method::lanczos})
    CHECK_REFUSES(fit(on, x, {.components = 1, .metric = metric, .method = method}), "a metric takes the");
  CHECK_REFUSES(model.fit(on.sparse(x)), "not a sparse table");
  CHECK_REFUSES(interpret(model.fit(on.table(x)), on.sparse(x)), "not a sparse one");
  matrix spoilt = x;
  spoilt(4, 1) = not_a_number;
  CHECK_REFUSES(model.fit(on.table(spoilt)), "row 4, column 1");
  CHECK_REFUSES(model.fit(on.table(x.topRows(1))), "at least 2 rows");
}

}  // namespace
}  // namespace paraxis::test
