#include <cmath>

#include "support/pca_rig.hpp"

namespace paraxis::test {
namespace {

pca_options randomized(index_t components, pca_options options = {}) {
  options.components = components;
  options.method = pca_method::randomized;
  return options;
}

/// The deviations and axes, to within `error` of the first deviation. The deviations fall by at least a
/// third.
template <class Model>
void check_leading_axes(const Model& model, const reference_pca& expected, double error) {
  const index_t kept = model.components().rows();
  const vector deviations = expected.deviations.head(kept);
  CHECK(near(model.deviations(), deviations, error * deviations[0]));
  CHECK(near(model.components(), expected.components.topRows(kept),
             affine(deviations.cwiseInverse(), 6 * error * deviations[0])));
  CHECK(near(model.variance_ratio(), deviations.cwiseAbs2() / expected.deviations.squaredNorm(), 4 * error));
}

BACKEND_TEST("the randomized method finds the leading axes of a falling spectrum", "[pca][randomized]") {
  index_t turn = 0;
  for (const shape size : {shape{700, 40}, {41, 300}}) {
    // An axis beyond the sketch leaks in by (2^-11)^9 at most, far below rounding.
    const matrix x = rounded<T>(affine(with_deviations(size, falling(40, 0x1p39)), 1, 5));
    const double error = moment_error(700) + epsilon<T>;
    for (const vector& weights : {vector(), random_weights(size.rows)}) {
      CAPTURE(size, weights.size());
      const auto model =
          fit(on, with_skipped_rows(x, weights, not_a_number), randomized(5), weights, every_layout[turn++]);
      check_leading_axes(model, reference_pca::of(x, {}, weights), error);
      CHECK(has_orthonormal_columns(model.components().transpose(), error));
      CHECK(model.method() == pca_method::randomized);
      CHECK_REFUSES(model.rank(), "has no rank");
      CHECK(model.warnings().empty());
    }
  }
}

LARGE_TEST("the randomized method is right where it may use float products", "[pca][randomized]") {
  const matrix x = rounded<T>(affine(with_deviations({7000, 40}, falling(40, 0x1p39)), 1, 100));
  const auto model = fit(on, x, randomized(5));
  check_leading_axes(model, reference_pca::of(x), moment_error(7000, on.products_for(x)) + epsilon<T>);
}

BACKEND_TEST("a sketch as wide as the table is exact, whatever the options", "[pca][randomized]") {
  const pca_options options = randomized(
      3, {.standardize = true, .column_weights = {1, 2, 3, 4, 5, 6, 7}, .whiten = true, .ddof = 0});
  checked_fit(on, ordinary_table<T>({60, 7}), options, random_weights(60));
  checked_fit(on, ordinary_table<T>({5, 7}), options);
  checked_fit(on, ordinary_table<T>({60, 7}), randomized(7, {.oversampling = 0}));
}

BACKEND_TEST("the randomized method finds axes far smaller than the first", "[pca][randomized]") {
  const matrix x = rounded<T>(with_deviations({200, 30}, falling(6, 1e10)));
  const auto model = fit(on, x, randomized(4));
  CHECK(near(model.deviations(), reference_pca::of(x).deviations.head(4), moment_error(200), epsilon<T>));
  CHECK(has_orthonormal_columns(model.components().transpose(), moment_error(200) + epsilon<T>));
}

BACKEND_TEST("randomized variances are those of the scores, and rise with more work", "[pca][randomized]") {
  const matrix x = ordinary_table<T>({150, 60});  // Too flat a spectrum to converge.
  const double error = moment_error(150) + 4 * epsilon<T>;
  const auto found_with = [&](index_t oversampling, index_t power_steps) {
    const auto model = fit(on, x, randomized(4, {.oversampling = oversampling, .power_steps = power_steps}));
    const matrix scores = numbers(model.transform(on.table(x))).values;
    CHECK(near(model.variances(), reference_moments(scores).variance, 0.0, error));
    return model.variances().sum();
  };
  CHECK(found_with(0, 0) < found_with(10, 0));
  CHECK(found_with(10, 0) < found_with(10, 2));
  CHECK(found_with(10, 2) < reference_pca::of(x).deviations.head(4).squaredNorm());
}

BACKEND_TEST("the seed alone decides a randomized fit", "[pca][randomized]") {
  const matrix x = ordinary_table<T>({150, 60});
  const auto with_seed = [&](std::uint64_t seed) {
    return fit(on, x, randomized(4, {.power_steps = 1, .seed = seed}));
  };
  CHECK(same_bits(with_seed(7), with_seed(7)));
  CHECK(!same_bits(with_seed(7), with_seed(8)));
}

}  // namespace
}  // namespace paraxis::test
