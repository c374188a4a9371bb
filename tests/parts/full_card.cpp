#include "paraxis/device_matrix.hpp"
#include "paraxis/kmeans.hpp"
#include "paraxis/pca.hpp"
#include "paraxis/stats/describe.hpp"
#include "support/rig.hpp"

#ifdef PARAXIS_TEST_CUDA
namespace paraxis::test {
namespace {

// Hidden, since it would starve whatever else uses the GPU.
TEST_CASE("a host table that a crowded card has no room for goes in parts", "[.full-card]") {
  require_gpu();
  constexpr index_t rows = 4'000'000;
  constexpr index_t cols = 100;
  constexpr double left_free = 0.75 * sizeof(float) * rows * cols;
  Eigen::MatrixXf x = Eigen::MatrixXf::Random(rows, cols);
  x.topLeftCorner(rows / 3, 2).array() += 5;

  const cuda_backend gpu;
  constexpr index_t gap = 1 << 20;
  const double spare = detail::cuda::kernels(gpu).spare_bytes();
  const device_matrix<float> crowd(static_cast<index_t>((spare - left_free) / (sizeof(float) * gap)), gap,
                                   row_major);

  CHECK(equal(describe(gpu, x).median, describe(openmp_backend(), x).median));
  const Eigen::VectorXf variances = pca<float>().fit(x).variances();
  for (const pca_method method : {pca_method::covariance, pca_method::qr})
    CHECK(near(pca<float, cuda_backend>({.method = method}).fit(x).variances(), variances, 0.0, 1e-5));
  const kmeans_options two{.clusters = 2, .starts = 1};
  CHECK(equal(kmeans<float, cuda_backend>(two).fit(x).labels(), kmeans<float>(two).fit(x).labels()));
}

}  // namespace
}  // namespace paraxis::test
#endif
