#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include "paraxis/primitives/reductions/column_moments.hpp"
#include "support/rig.hpp"

namespace paraxis::test {
namespace {

TEST_CASE("a CPU back end refuses what it cannot do", "[cpu]") {
  const matrix x = random_matrix({3, 2});
  CHECK_REFUSES(reduce_columns(openmp_backend{.threads = -1}, x), "the number of threads cannot be negative");
  CHECK_REFUSES(reduce_columns(openmp_backend{.threads = 100000}, x), "at most 4096 threads, not 100000");
  CHECK_REFUSES(reduce_columns(serial_backend{}, x, device_view(x.data(), 3, 1, row_major)),
                "a CPU back end cannot read weights in device memory");
  for (const simd_level simd : {simd_level::avx2, simd_level::avx512, simd_level::vnni, simd_level::amx}) {
    if (simd_supported(simd)) continue;
    CHECK_FAILS(reduce_columns(serial_backend{simd}, x), backend_error,
                detail::concat("this processor does not support ", name_of(simd)));
  }
}

TEST_CASE("the automatic SIMD level is the best that the processor has", "[cpu]") {
  CHECK(detail::cpu::serial_executor(simd_level::automatic).simd == supported_simd_levels().back());
  for (const simd_level simd : supported_simd_levels())
    CHECK(detail::cpu::threaded_executor(simd, 2).simd == simd);
}

TEST_CASE("threads run each task once, and hand an exception to the caller", "[cpu]") {
  for (const int threads : {1, 2, 7}) {
    CAPTURE(threads);
    const detail::cpu::executor cpu = detail::cpu::threaded_executor(simd_level::automatic, threads);
    std::vector<int> runs(1000);
    cpu.for_each(1000, {}, [&](index_t task, int worker) { runs[task] += worker < threads ? 1 : 2; });
    CHECK(runs == std::vector(1000, 1));
    const auto fail_late = [](index_t task, int /*worker*/) {
      if (task > 900) throw std::domain_error("a task failed");
    };
    CHECK_THROWS_AS(cpu.for_each(1000, {}, fail_late), std::domain_error);
  }
}

}  // namespace
}  // namespace paraxis::test
