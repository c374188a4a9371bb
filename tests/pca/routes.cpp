#include <cmath>
#include <limits>

#include "support/hard_tables.hpp"
#include "support/pca_rig.hpp"

// Which route a fit takes, and that each is right on hard tables.
namespace paraxis::test {
namespace {

BACKEND_TEST("tall tables go by their covariances, and wide ones by their rows' products", "[pca][routes]") {
  index_t turn = 0;
  for (const shape size :
       {shape{2, 1}, {1000, 1}, {2, 3}, {7, 7}, {3001, 3}, {513, 33}, {200, 65}, {17, 700}}) {
    const matrix x = ordinary_table<T>(size);
    const auto model = checked_fit(on, x, {}, {}, every_layout[turn++ % 6]);
    CHECK(model.method() == (size.cols > size.rows ? pca_method::gram : pca_method::covariance));
    CHECK(model.rank() == std::min(size.rows - 1, size.cols));
    CHECK(model.warnings().empty());
    CHECK(checked_fit(on, x, {.method = pca_method::qr}, {}, every_layout[turn % 6]).rank() == model.rank());
  }
}

LARGE_TEST("a wide table never needs a matrix of p x p", "[pca][routes]") {
  const matrix x = ordinary_table<T>({3, 300'000});  // Its covariances would take 720 GB.
  for (const pca_method method : {pca_method::automatic, pca_method::qr})
    checked_fit(on, x, {.method = method});
}

LARGE_TEST("pca is right where the factorisations take their large forms", "[pca][routes]") {
  const vector deviations = falling(257, 10);
  const double error = factorization_error(257) + 2 * epsilon<T> * deviations.norm();
  for (const shape size : {shape{400, 257}, {258, 400}}) {
    const matrix x = with_deviations(size, deviations);
    for (const pca_method method : {pca_method::automatic, pca_method::qr}) {
      CAPTURE(size, name_of(method));
      pca<T, Backend> model({.method = method}, on.backend);
      const reference_moments scores(numbers(model.fit_transform(on.table(x))).values);
      CHECK(near(model.deviations(), deviations, 10 * error));
      CHECK(near(scores.covariance(), matrix(deviations.cwiseAbs2().asDiagonal()), 10 * error));
    }
  }
}

BACKEND_TEST("pca is right on tables that defeat simpler formulas", "[pca][routes]") {
  for (const hard_table& table : hard_tables<T>()) {
    INFO(table.name);
    checked_fit(on, table.x, {}, table.weights);
    checked_fit(on, table.x, {.standardize = true}, table.weights, {column_major});
    checked_fit(on, table.x, {.method = pca_method::qr}, table.weights);
    const vector first_weights = table.weights.head(std::min<index_t>(table.weights.size(), 20));
    checked_fit(on, table.x.topRows(20), {.method = pca_method::gram}, first_weights);
  }
}

/// Of the first deviation over the last, beyond which a Gram matrix cannot give T's default accuracy.
template <class T>
constexpr double gram_condition = std::same_as<T, float> ? 1e4 : 300;

BACKEND_TEST("variances that a Gram matrix would lose are found by QR", "[pca][routes]") {
  for (const shape size : {shape{120, 6}, {7, 90}}) {
    for (const double condition : {1e2, 1e3, 1e5, 1e9, 1e12}) {
      CAPTURE(condition);
      const matrix x = rounded<T>(with_deviations(size, falling(6, condition)));
      const auto model = checked_fit(on, x);
      CHECK((model.method() == pca_method::qr) == (condition > gram_condition<T>));
      CHECK(model.warnings().empty());
      if (condition * epsilon<T> < 0.1) CHECK(model.rank() == 6);

      const pca_method forced = size.cols > size.rows ? pca_method::gram : pca_method::covariance;
      const auto rough = checked_fit(on, x, {.method = forced});
      CHECK(rough.method() == forced);
      CHECK((warning_of(rough, warning_kind::ill_conditioned) != nullptr) == (condition > gram_condition<T>));
    }
  }
}

LARGE_TEST("float products give way to double ones when the variances span too much", "[pca][routes]") {
  const shape size{16000, 17};
  for (const double condition : {10.0, 3e3, 1e5}) {
    CAPTURE(condition);
    const matrix x = rounded<T>(affine(with_deviations(size, falling(17, condition)), 1, 3));
    const auto model = checked_fit(on, x);
    CHECK((model.method() == pca_method::qr) == (condition > gram_condition<T>));
    CHECK(model.rank() == 17);
    if (condition > 100) CHECK(reference_pca::of(x).confirms(report_of(model, precision::full)));
  }
}

/// Powers of two that take a table of values near 1 close to either end of T's range.
template <class T>
std::array<double, 2> extreme_factors() {
  using limits = std::numeric_limits<T>;
  return {std::ldexp(1.0, limits::max_exponent - 8), std::ldexp(1.0, limits::min_exponent + 8)};
}

BACKEND_TEST("a table near overflow or underflow has the axes and shares of its scaled copy",
             "[pca][routes]") {
  const matrix x = whole_numbers({20, 5}, -9, 9);
  for (const pca_method method : every_method) {
    const pca_options options{.components = 5, .whiten = true, .method = method};
    const auto plain = fit(on, x, options);
    const double error = 20 * (moment_error(20) + epsilon<T>);  // For the spread of the variances.
    for (const double factor : extreme_factors<T>()) {
      CAPTURE(name_of(method), factor);
      const auto scaled = on.table(affine(x, factor));
      pca<T, Backend> model(options, on.backend);
      const auto scores = model.fit_transform(scaled);
      CHECK(near(model.components(), plain.components(), error));
      CHECK(near(model.variance_ratio(), plain.variance_ratio(), error));
      CHECK(near(model.deviations(), affine(numbers(plain.deviations()).values, factor), 0.0, error));
      CHECK(equal(model.variances(), factor > 1 ? infinity : 0));
      CHECK(warning_of(model, warning_kind::out_of_range));
      CHECK(near(scores, plain.transform(on.table(x)), error));
      CHECK(near(model.inverse_transform(scores), scaled.read(), 9 * factor * error));
    }
  }
}

BACKEND_TEST("standardising makes columns of any magnitude alike", "[pca][routes]") {
  const matrix x = whole_numbers({20, 5}, -9, 9);
  matrix uneven = x;
  uneven.col(0) *= extreme_factors<T>()[0];
  uneven.col(3) *= extreme_factors<T>()[1];
  for (const pca_method method : exact_methods) {
    const auto model = checked_fit(on, uneven, {.standardize = true, .method = method});
    CHECK(model.rank() == 5);
    CHECK(model.warnings().empty());
  }
}

BACKEND_TEST("only the ratios of weights matter to the axes", "[pca][routes][weights]") {
  const matrix x = ordinary_table<T>({20, 3});
  const vector weights = random_weights(20);
  const double far = std::sqrt(extreme_factors<T>()[0]);
  for (const pca_method method : exact_methods) {
    for (const double factor : {1e-300, 1e300}) {
      checked_fit(on, x, {.ddof = 0, .method = method}, affine(weights, factor));
    }
    checked_fit(on, x, {.column_weights = {far, 2 * far, far}, .method = method});
    checked_fit(on, x, {.column_weights = {1 / far, 2 / far, 1 / far}, .method = method});
  }
}

LARGE_TEST("a model scores rows far larger than those that it was fitted to", "[pca][routes]") {
  const matrix x = ordinary_table<T>({50, 17});
  const auto model = fit(on, affine(x, extreme_factors<T>()[1]), {.components = 3});
  const matrix others = rounded<T>(affine(random_matrix({16000, 17}), 1e6));
  const matrix axes = transposed(numbers(model.components()).values);
  const matrix allowed =
      affine(length_products(transposed(others), axes), sum_error(17, on.products_for(others)));
  CHECK(near(model.transform(on.table(others)), product(others, axes), allowed, epsilon<T>));
}

}  // namespace
}  // namespace paraxis::test
