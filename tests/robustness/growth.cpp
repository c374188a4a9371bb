#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "robustness/jobs.hpp"
#include "support/rig.hpp"

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#ifdef PARAXIS_TEST_CUDA
#include "paraxis/backend/cuda/session.cuh"
#endif

// Null unless a sanitizer has replaced the allocator.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace paraxis::test::robustness {
namespace {

struct memory_gauge {
  std::string name;
  std::function<double()> bytes_in_use;
};

/// Makes 10,000 fits of new models. A cache that is filling may grow in some of a job's rounds, but a leak
/// grows in all of them.
void check_no_growth(const std::vector<job>& jobs, const std::vector<memory_gauge>& gauges) {
  constexpr int rounds = 4;
  const index_t fits = detail::ceil_div(10'000, rounds * std::ssize(jobs));
  for (const job& each : jobs) {
    const matrix x = each.input(1);
    std::vector<double> before(gauges.size());
    std::vector<double> least(gauges.size(), infinity);
    for (int round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < gauges.size(); ++i) before[i] = gauges[i].bytes_in_use();
      for (index_t fit = 0; fit < fits; ++fit) {
        const any_model model = each.unfitted({});
        model.fit(x);
        if (fit % 8 == 0) model.ask(x);
      }
      for (std::size_t i = 0; i < gauges.size(); ++i)
        least[i] = std::min(least[i], gauges[i].bytes_in_use() - before[i]);
    }
    for (std::size_t i = 0; i < gauges.size(); ++i) {
      CAPTURE(each.name, gauges[i].name, fits);
      CHECK(least[i] < 16.0 * static_cast<double>(fits));  // Half of malloc's smallest block, for each fit.
    }
  }
}

/// glibc counts the small blocks that it keeps for a thread as in use. Once full, they count the same each
/// time.
[[maybe_unused]] void fill_thread_cache() {
  for (std::size_t bytes = 24; bytes <= 1032; bytes += 16) {
    std::array<std::string, 16> blocks;
    for (std::string& block : blocks) block = std::string(bytes - 1, ' ');
  }
}

double heap_bytes() {
  if (__sanitizer_get_current_allocated_bytes != nullptr)
    return static_cast<double>(__sanitizer_get_current_allocated_bytes());
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
  fill_thread_cache();
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
#else
  return 0;
#endif
}

memory_gauge heap_gauge() {
  constexpr index_t bytes = 1 << 16;
  const double before = heap_bytes();
  const auto block = detail::host_buffer<char>(1, bytes);
  if (heap_bytes() - before < bytes) skip("this allocator does not say how much is in use");
  return {"the heap", heap_bytes};
}

TEST_CASE("memory does not grow over ten thousand fits", "[robustness][memory]") {
  const memory_gauge heap = heap_gauge();
  const double before = heap_bytes();
  check_no_growth(jobs_on(openmp_cpu(2), input_size::tiny), {heap});
  // A list that grows by doubling would escape the rounds.
  CHECK(heap_bytes() - before < 1e6);
}

#ifdef PARAXIS_TEST_CUDA
/// Exact, and unmoved by other processes. full_card.cpp watches the whole card.
double pooled_bytes() {
  const detail::cuda::session gpu(cuda_backend{});
  gpu.finish();
  std::uint64_t in_use = 0;
  detail::cuda::check(cudaMemPoolGetAttribute(gpu.pool(), cudaMemPoolAttrUsedMemCurrent, &in_use),
                      "measure its pool");
  return static_cast<double>(in_use);
}

TEST_CASE("memory does not grow over ten thousand fits (GPU)", "[robustness][memory][cuda]") {
  require_gpu();
  check_no_growth(jobs_on(cuda_backend{}, input_size::tiny),
                  {heap_gauge(), {"the GPU's pool", pooled_bytes}});
}
#endif

}  // namespace
}  // namespace paraxis::test::robustness
