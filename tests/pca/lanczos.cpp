#include <Eigen/SparseCore>

#include "support/operators.hpp"
#include "support/pca_rig.hpp"
#include "support/reference_leading.hpp"
#include "support/sources.hpp"

namespace paraxis::test {
namespace {

pca_options by_lanczos(index_t components, pca_options options = {}) {
  options.components = components;
  options.method = pca_method::lanczos;
  return options;
}

template <class T, class Backend>
void check_axes(const pca<T, Backend>& model, const matrix& x, const vector& weights = {}) {
  const reference_leading& expected = reference_leading::of_pca(x, model.options(), weights);
  const vector shares = expected.values.head(model.variances().size()) / expected.values.sum();
  CHECK(expected.confirms<T>(model.variances(), model.components().transpose()));
  CHECK(near(model.variance_ratio(), shares, 1e-13, leading_accuracy<T>));
  const matrix axes = numbers(model.components()).values;
  CHECK(near(axes.rowwise().maxCoeff(), axes.cwiseAbs().rowwise().maxCoeff(), 4 * epsilon<T> + 1e-11));
}

BACKEND_TEST("Lanczos finds the leading axes, whatever the offset and weights", "[pca][lanczos]") {
  index_t turn = 0;
  for (const shape size : {shape{240, 180}, {220, 260}}) {
    const matrix x =
        rounded<T>(affine(with_variances(size, harmonic(100)), 1, epsilon<T> > 1e-10 ? 1e3 : 1e9));
    for (const vector& weights : {vector(), random_weights(size.rows)}) {
      CAPTURE(size, weights.size());
      const auto model = fit(on, with_skipped_rows(x, weights, not_a_number),
                             by_lanczos(4, {.standardize = turn % 3 == 0}), weights, every_layout[turn]);
      check_axes(model, x, weights);
      CHECK(model.method() == pca_method::lanczos);
      CHECK(near(model.residuals(), filled({4, 1}, 0), leading_accuracy<T>));
      CHECK_REFUSES(model.rank(), "find_rank");
      ++turn;
    }
  }
}

LARGE_TEST("Lanczos finds the axes of hard spectra, on the table and on its Gram matrix", "[pca][lanczos]") {
  for (const named_spectrum& spectrum : hard_spectra(400)) {
    INFO(spectrum.name);
    const matrix x = rounded<T>(with_variances({800, 400}, spectrum.values));
    check_axes(fit(on, x, by_lanczos(20)), x);
    check_axes(fit(on, x, {.components = 20, .eigensolver = eigh_method::lanczos}), x);
  }
}

LARGE_TEST("Lanczos knows the rank once it meets a null axis, and does not whiten that", "[pca][lanczos]") {
  const matrix x = rounded<T>(affine(with_variances({400, 300}, harmonic(3)), 1, 2));
  const auto model = fit(on, x, by_lanczos(6, {.whiten = true}));
  CHECK(model.rank() == 3);
  CHECK(equal(model.transform(on.table(x)).rightCols(3), 0.0));
  CHECK(fit(on, filled({300, 200}, 7), by_lanczos(2)).rank() == 0);
}

LARGE_TEST("a large table's few axes are found alone, and the rank on request", "[pca][lanczos]") {
  for (const shape size : {shape{1200, 600}, {600, 700}}) {
    CAPTURE(size);
    const matrix x = rounded<T>(with_variances(size, harmonic(300)));
    const auto model = fit(on, x, {.components = 5});
    check_axes(model, x);
    CHECK(model.residuals().size() == 5);
    CHECK(!model.has_rank());
    CHECK(same_bits(model, fit(on, x, {.components = 5})));
    CHECK(fit(on, x, {.components = 5, .find_rank = true}).rank() == 300);
    check_axes(fit(on, x, {.components = 5, .max_iterations = 1}), x);
    CHECK_FAILS(fit(on, x, by_lanczos(5, {.max_iterations = 1})), not_converged, "max_iterations");
  }
}

LARGE_TEST("columns in very different units cost the leading axes no accuracy", "[pca][lanczos]") {
  matrix x = random_matrix({700, 520});
  x.col(0) *= 1e9;
  x.col(1) *= 1e4;
  x = rounded<T>(x);
  const vector expected = numbers(fit(on, x, {.components = 4, .method = pca_method::qr}).variances()).values;
  CHECK(near(fit(on, x, {.components = 4}).variances(), expected, 0.0, leading_accuracy<T>));
  CHECK(near(fit(on, x, by_lanczos(4)).variances(), expected, 0.0, leading_accuracy<T>));
}

LARGE_TEST("Lanczos reads a table in parts, and a source that rewinds", "[pca][lanczos]") {
  const matrix x = rounded<T>(affine(with_variances({240, 180}, harmonic(100)), 1, 50));
  const vector weights = random_weights(240);
  pca<T, Backend> model(by_lanczos(4), budgeted(on.backend, budget_for(70, 180)));
  check_axes(model.fit(on.table(x), weights), x, weights);
  check_axes(model.fit(table_source<T>(x, weights)), x, weights);
  CHECK_REFUSES(model.fit(table_source<T>(x).once()), "needs a rewind");
}

LARGE_TEST("PCA centres and scales a sparse table, or an operator, implicitly", "[pca][lanczos][sparse]") {
  for (const shape size : {shape{300, 190}, {230, 260}}) {
    matrix x = skewed_counts(size, 0.08);
    x.col(5) = affine(whole_numbers({size.rows, 1}, 0, 3), 1, 1e6);
    index_t turn = 0;
    for (const sparse_layout how : every_sparse_layout) {
      CAPTURE(size, how);
      const vector weights = ++turn % 2 == 0 ? random_weights(size.rows) : vector();
      pca<T, Backend> model({.components = 4, .standardize = turn % 3 == 0}, on.backend);
      check_axes(model.fit(on.sparse(x, how), weights_or_none(weights)), x, weights);
    }
    const vector weights = random_weights(size.rows);
    pca<T, Backend> model({.components = 4, .standardize = true}, on.backend);
    with_each_operator(on, x, [&](const auto& given) { check_axes(model.fit(given, weights), x, weights); });
  }
}

LARGE_TEST("an operator's far columns cost no digits, unless there are too many", "[pca][lanczos]") {
  const double far = epsilon<T> > 1e-10 ? 1e5 : 1.7e12;
  matrix x = with_variances({240, 180}, harmonic(100));
  x.col(3).array() += far;
  x.col(9).array() += 2020;
  x.col(11).setConstant(-far);
  x = rounded<T>(x);
  pca<T, Backend> model({.components = 4}, on.backend);
  with_each_operator(on, x, [&](const auto& given) { check_axes(model.fit(given), x); });
  CHECK(warning_of(model, warning_kind::approximate) == nullptr);
  CHECK_REFUSES(model.fit(operator_of<T>(rounded<T>(affine(x, 1, far)))), "subtract the columns' means");

  const matrix shifted = rounded<T>(affine(with_variances({240, 180}, harmonic(100)), 1, 2e-6 / epsilon<T>));
  const vector expected = reference_leading::of_pca(shifted).values.head(4);
  model.fit(operator_of<T>(shifted));
  CHECK(near(model.variances(), expected, 0.0, 2 * model.residuals().maxCoeff()));
}

LARGE_TEST("a sparse table gives all its axes, or enough for a share", "[pca][lanczos][sparse]") {
  const matrix x = skewed_counts({150, 60}, 0.2);
  for (const pca_options& options : {pca_options{}, pca_options{.variance_share = 0.97}}) {
    const auto model = pca<T, Backend>(options, on.backend).fit(on.sparse(x));
    check_axes(model, x);
    CHECK(model.variances().size() == fit(on, x, options).variances().size());
  }
  CHECK(pca<T, Backend>({.components = 2, .find_rank = true}, on.backend).fit(on.sparse(x)).rank() ==
        fit(on, x).rank());

  Eigen::SparseMatrix<T, Eigen::RowMajor> level(9000, 9000);
  level.setIdentity();
  if constexpr (std::same_as<Space, host_space>)
    CHECK_REFUSES((pca<T, Backend>({.variance_share = 0.9}, on.backend).fit(level)),
                  "takes at least 8100 axes");
}

LARGE_TEST("the randomized method reports its error, and warns of a large one", "[pca][randomized]") {
  const matrix x = rounded<T>(with_variances({240, 180}, vector::LinSpaced(100, 2, 1)));
  const auto model = fit(on, x, {.components = 4, .method = pca_method::randomized});
  const vector residuals =
      reference_leading::of_pca(x).residuals(model.variances(), model.components().transpose());
  CHECK(near(model.residuals(), residuals, 0.0, 1e-2));
  CHECK(warning_of(model, warning_kind::approximate) != nullptr);
}

}  // namespace
}  // namespace paraxis::test
