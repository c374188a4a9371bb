#include <cmath>

#include "support/iris.hpp"
#include "support/pca_rig.hpp"

// What each option of pca means.
namespace paraxis::test {
namespace {

BACKEND_TEST("pca gives the published variances of Iris by every method", "[pca]") {
  // Ten digits are published. Rounding the table to T moves each deviation by up to 8 of T's epsilons.
  const vector published{{4.228241706, 0.2426707479, 0.07820950004, 0.02383509297}};
  for (const pca_method method : every_method) {
    CAPTURE(name_of(method));
    const auto model = fit(on, iris_table(), {.components = 4, .method = method});
    CHECK(near(model.variances(), published, affine(published.cwiseSqrt(), 16 * epsilon<T>), 5e-10));
    CHECK(near(model.components().row(0), matrix{{0.36138659, -0.08452251, 0.85667061, 0.35828920}},
               1e-8 + 16 * epsilon<T>));
    CHECK(model.method() == (method == pca_method::automatic ? pca_method::covariance : method));
    CHECK(model.warnings().empty());
  }
}

BACKEND_TEST("every option holds by every method, on tall and wide tables", "[pca]") {
  for (const shape size : {shape{60, 7}, {12, 33}}) {
    const matrix x = ordinary_table<T>(size);
    const vector metric = affine(random_matrix({size.cols, 1}), 2, 2.5);
    const std::vector<double> column_weights(metric.begin(), metric.end());
    const std::vector<pca_options> choices{
        {},
        {.components = 3, .standardize = true},
        {.column_weights = column_weights, .ddof = 0},
        {.components = 5, .whiten = true, .ddof = 2.5},
        {.variance_share = 0.8, .standardize = true, .column_weights = column_weights, .whiten = true}};
    index_t turn = 0;
    for (const pca_method method : exact_methods) {
      for (pca_options options : choices) {
        CAPTURE(turn % 5);
        options.method = method;
        checked_fit(on, x, options, {}, every_layout[turn % 6]);
        checked_fit(on, x, options, random_weights(size.rows), every_layout[++turn % 6]);
      }
    }
  }
}

BACKEND_TEST("pca keeps the axes asked for, or else all that the shape allows", "[pca]") {
  const auto kept = [&](shape size, const pca_options& options = {}, const vector& weights = {}) {
    return fit(on, ordinary_table<T>(size), options, weights).components().rows();
  };
  CHECK(kept({50, 7}) == 7);
  CHECK(kept({7, 7}) == 6);
  CHECK(kept({6, 40}) == 5);
  CHECK(kept({2, 1}) == 1);
  CHECK(kept({6, 40}, {}, random_weights(6)) == 4);
  CHECK(kept({50, 7}, {.components = 2}) == 2);
}

BACKEND_TEST("a share of the variance keeps the fewest axes that hold it", "[pca]") {
  // The variances are as 9 : 4 : 2 : 1 : 0, exactly.
  const matrix half{{3, 0, 0, 0, 0}, {0, 2, 0, 0, 0}, {0, 0, 1, 0, 0}, {0, 0, 1, 0, 0}, {0, 0, 0, 1, 0}};
  matrix x(10, 5);
  x << half, -half;
  for (const pca_method method : exact_methods) {
    CAPTURE(name_of(method));
    const auto kept = [&](double share) {
      return fit(on, x, {.variance_share = share, .method = method}).components().rows();
    };
    CHECK(kept(1e-9) == 1);
    CHECK(kept(9.0 / 16) == 1);
    CHECK(kept(9.001 / 16) == 2);
    CHECK(kept(15.0 / 16) == 3);
    CHECK(kept(0.999999) == 4);
    CHECK(kept(1) == 4);
  }
}

BACKEND_TEST("whitened scores have the identity for their covariance", "[pca]") {
  const matrix x = ordinary_table<T>({200, 7});
  const vector weights = random_weights(200);
  pca<T, Backend> model({.whiten = true, .ddof = 0.5}, on.backend);
  const reference_moments scores(numbers(model.fit_transform(on.table(x), weights)).values, weights, 0.5);
  const double error = (moment_error(200) + 4 * epsilon<T>)*model.variances().sum() / model.variances()[6];
  CHECK(near(scores.covariance(), matrix::Identity(7, 7), error));
  CHECK(near(scores.mean, 0.0, error));
}

BACKEND_TEST("whole weights are repeated rows, and rows of weight 0 are not read", "[pca][weights]") {
  for (const shape size : {shape{40, 5}, {12, 60}}) {
    const matrix x = ordinary_table<T>(size);
    const vector counts = whole_numbers({size.rows, 1}, 0, 4);
    const reference_pca& repeated = reference_pca::of(repeat_rows(x, counts), {.standardize = true});
    for (const pca_method method : exact_methods) {
      for (const double skipped : {not_a_number, infinity, 1e38}) {
        CAPTURE(size, name_of(method), skipped);
        const pca_options options{.standardize = true, .method = method};
        CHECK(repeated.confirms(report_of(fit(on, with_skipped_rows(x, counts, skipped), options, counts))));
      }
    }
  }
}

BACKEND_TEST("transform takes new rows, and fills a view", "[pca]") {
  const matrix x = ordinary_table<T>({90, 17});
  const pca_options options{.components = 5, .standardize = true};
  pca<T, Backend> model(options, on.backend);
  const auto fitted_scores = model.fit_transform(on.table(x));
  CHECK(equal(fitted_scores, model.transform(on.table(x))));

  for (const layout how : every_layout) {
    CAPTURE(how);
    const index_t rows = how.lines == spacing::padded ? 1 : 301;
    const matrix others = rounded<T>(affine(ordinary_table<T>({rows, 17}, 2), 3));
    const auto scores = on.output({rows, 5}, how);
    model.transform(on.table(others), scores);
    CHECK(reference_pca::of(x, options).confirms_scores(report_of(model), others, scores.read()));
  }
  CHECK(equal(model.transform(Eigen::MatrixX<T>(0, 17)), matrix(0, 5)));
  CHECK(equal(model.inverse_transform(Eigen::MatrixX<T>(0, 5)), matrix(0, 17)));
}

BACKEND_TEST("inverse_transform restores a table from all of its axes", "[pca]") {
  for (const shape size : {shape{60, 7}, {7, 33}}) {
    const matrix x = rounded<T>(affine(ordinary_table<T>(size), 1, 1000));
    const std::vector<double> metric(size.cols, 0.3);
    for (const pca_options& options :
         {pca_options{}, {.standardize = true, .column_weights = metric}, {.whiten = true}}) {
      CAPTURE(size, options.standardize, options.whiten);
      const auto model = checked_fit(on, x, options);
      const auto scores = on.table(numbers(model.transform(on.table(x))).values);
      // Two products with axes rounded to T, of rows whose centred length is below 4 sqrt(p).
      const double error = (moment_error(60) + 4 * epsilon<T>)*4 * std::sqrt(size.cols);
      CHECK(near(model.inverse_transform(scores), x, error, epsilon<T>));
      const auto restored = on.output(size, {column_major, spacing::misaligned});
      model.inverse_transform(scores, restored);
      CHECK(near(restored.read(), x, error, epsilon<T>));
    }
  }
}

BACKEND_TEST("inverse_transform of a few axes loses just the variance of the others", "[pca]") {
  const matrix x = ordinary_table<T>({200, 7});
  const auto model = fit(on, x, {.components = 3});
  const matrix lost = x - numbers(model.inverse_transform(model.transform(on.table(x)))).values;
  CHECK(near(lost.squaredNorm() / 199, reference_pca::of(x).deviations.tail(4).squaredNorm(), 0.0,
             moment_error(200) + 32 * epsilon<T>));
}

}  // namespace
}  // namespace paraxis::test
