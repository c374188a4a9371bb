#include <cstdint>
#include <vector>

#include "paraxis/device_matrix.hpp"
#include "paraxis/kmeans.hpp"
#include "paraxis/pca.hpp"
#include "paraxis/stats/describe.hpp"
#include "robustness/jobs.hpp"
#include "support/rig.hpp"

// Hidden, since these would starve whatever else uses the GPU, or be misled by it.
#ifdef PARAXIS_TEST_CUDA
namespace paraxis::test {
namespace {

TEST_CASE("a host table that a crowded card has no room for goes in parts", "[.full-card]") {
  require_gpu();
  constexpr index_t rows = 4'000'000;
  constexpr index_t cols = 100;
  constexpr double left_free = 0.75 * sizeof(float) * rows * cols;
  Eigen::MatrixXf x = Eigen::MatrixXf::Random(rows, cols);
  x.topLeftCorner(rows / 3, 2).array() += 5;

  const cuda_backend gpu;
  constexpr index_t gap = 1 << 20;
  const double spare = detail::cuda::executor(gpu).spare_bytes();
  const device_matrix<float> crowd(static_cast<index_t>((spare - left_free) / (sizeof(float) * gap)), gap,
                                   row_major);

  CHECK(equal(describe(gpu, x).median, describe(openmp_backend(), x).median));
  const Eigen::VectorXf variances = pca<float>().fit(x).variances();
  for (const pca_method method : {pca_method::covariance, pca_method::qr})
    CHECK(near(pca<float, cuda_backend>({.method = method}).fit(x).variances(), variances, 0.0, 1e-5));
  const kmeans_options two{.clusters = 2, .starts = 1};
  CHECK(equal(kmeans<float, cuda_backend>(two).fit(x).labels(), kmeans<float>(two).fit(x).labels()));
}

/// Takes all of the card's memory but `left_free` bytes, and a megabyte at most.
std::vector<device_matrix<std::uint8_t>> crowd_the_card(index_t left_free) {
  const device_matrix<std::uint8_t> kept_free(1, left_free, row_major);
  std::vector<device_matrix<std::uint8_t>> crowd;
  for (index_t bytes = index_t{1} << 36; bytes >= 1 << 20;) {
    try {
      crowd.emplace_back(1, bytes, row_major);
    } catch (const out_of_memory&) {
      bytes /= 2;
    }
  }
  return crowd;
}

/// Returns whether the fit on a crowded card ran out of memory.
bool check_crowded_fit(const robustness::job& each, index_t left_free) {
  const matrix first = each.input(1);
  const matrix second = each.input(2);
  // This also loads the kernels, which takes memory of its own.
  const robustness::any_model undisturbed = each.unfitted({});
  undisturbed.fit(first);
  const robustness::answers earlier = undisturbed.ask(first);
  undisturbed.fit(second);
  const robustness::answers later = undisturbed.ask(first);

  const robustness::any_model model = each.unfitted({});
  model.fit(first);
  try {
    const auto crowd = crowd_the_card(left_free);
    model.fit(second);
  } catch (const error& fault) {
    CAPTURE(fault.what());
    CHECK(dynamic_cast<const out_of_memory*>(&fault) != nullptr);
    CHECK(equal(model.ask(first), earlier));
    model.fit(second);
    CHECK(equal(model.ask(first), later));
    return true;
  }
  CHECK(near(model.ask(first), later, 1e-9, 1e-9));  // It may have gone in parts.
  return false;
}

TEST_CASE("every facade carries on after the card has run out of memory", "[.full-card]") {
  require_gpu();
  int shortages = 0;
  for (const robustness::job& each : robustness::jobs_on(cuda_backend{}, robustness::input_size::large)) {
    for (const index_t left_free : {1, 40 << 20}) {
      CAPTURE(each.name, left_free);
      shortages += check_crowded_fit(each, left_free) ? 1 : 0;
    }
  }
  CHECK(shortages > 0);
}

TEST_CASE("the card's free memory does not shrink over ten thousand fits", "[.full-card]") {
  require_gpu();
  const auto jobs = robustness::jobs_on(cuda_backend{}, robustness::input_size::tiny);
  const auto spare_after = [&](index_t fits) {
    for (const robustness::job& each : jobs) {
      const matrix x = each.input(1);
      for (index_t fit = 0; fit < detail::ceil_div(fits, std::ssize(jobs)); ++fit) each.unfitted({}).fit(x);
    }
    return detail::cuda::executor(cuda_backend{}).spare_bytes();
  };
  const double warm = spare_after(1000);         // Kernels are loaded, and handles made, when first used.
  CHECK(warm - spare_after(10'000) <= 2 << 20);  // The driver takes pages of this size.
}

}  // namespace
}  // namespace paraxis::test
#endif
