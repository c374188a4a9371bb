#include "paraxis/device_matrix.hpp"

#include <utility>

#include "paraxis/primitives/correlation/covariance.hpp"
#include "paraxis/primitives/reductions/centering.hpp"
#include "support/pca_rig.hpp"

#ifdef PARAXIS_TEST_CUDA

namespace paraxis::test {
namespace {

TEMPLATE_TEST_CASE("a device_matrix copies from and to any layout and memory", "[cuda]", float, double) {
  require_gpu();
  using T = TestType;
  const shape size{33, 17};
  const matrix x = rounded<T>(random_matrix(size));
  for (const layout how : every_layout) {
    CAPTURE(how);
    const device_matrix<T> copy(placed_in<T, host_space>(x, how));
    CHECK(copy.order() == how.order);
    CHECK(equal(copy.to_host(), x));
    CHECK(equal(device_matrix<T>(placed_in<T, device_space>(x, how)).to_host(), x));
    const placed_in<T, device_space> out(size, {row_major, how.lines});
    copy.copy_to(out);
    CHECK(equal(out.read(), x));
  }
  CHECK(equal(device_matrix<T>(2 * x.cast<T>()).to_host(), affine(x, 2)));
}

TEST_CASE("a device_matrix can be moved, and be empty", "[cuda]") {
  require_gpu();
  const matrix x = random_matrix({5, 3});
  device_matrix<double> first(x);
  const double* memory = first.data();
  const device_matrix<double> second = std::move(first);
  CHECK(second.data() == memory);
  CHECK(equal(second.to_host(), x));
  CHECK(device_matrix<double>().to_host().size() == 0);
  CHECK(equal(device_matrix<double>(0, 3, row_major).to_host(), matrix(0, 3)));
  CHECK(equal(device_matrix<double>(matrix(3, 0)).to_host(), matrix(3, 0)));
}

TEST_CASE("a device_matrix refuses impossible sizes", "[cuda]") {
  require_gpu();
  CHECK_REFUSES(device_matrix<float>(-1, 3, row_major), "a matrix cannot be -1 x 3");
  CHECK_FAILS(device_matrix<float>(1'000'000, 1'000'000, row_major), out_of_memory,
              "out of GPU memory: 4 TB needed");
  CHECK_THROWS_AS(device_matrix<double>(index_t{1} << 32, index_t{1} << 32, row_major), out_of_memory);
  device_matrix<float> other(3, 2, row_major);
  CHECK_REFUSES(device_matrix<float>(2, 3, row_major).copy_to(other), "the output must be 2 x 3, not 3 x 2");
}

TEMPLATE_TEST_CASE("a device_matrix serves as a table, as weights and as an output", "[cuda]", float,
                   double) {
  require_gpu();
  using T = TestType;
  const matrix values = ordinary_table<T>({300, 9});
  const vector weights = random_weights(300);
  device_matrix<T> x(values.cast<T>());
  const reference_pca& expected = reference_pca::of(values, {}, weights);

  pca<T, cuda_backend> model({.components = 3});
  model.fit(x, device_matrix<double>(weights));
  CHECK(expected.confirms(report_of(model)));
  device_matrix<T> scores(300, 3, row_major);
  model.transform(device_view(std::as_const(x).data(), 300, 9, column_major), scores);
  CHECK(expected.confirms_scores(report_of(model), values, scores.to_host()));

  device_matrix<T> correlations(9, 9, column_major);
  correlation(cuda_backend{}, x, correlations);
  CHECK(near(correlations.to_host(), reference_moments(values).correlation(), 2 * moment_error(300),
             epsilon<T>));
  center(cuda_backend{}, x, vector::Ones(9), x);
  CHECK(near(x.to_host(), affine(values, 1, -1), 0.0, epsilon<T>));
}

}  // namespace
}  // namespace paraxis::test

#endif
