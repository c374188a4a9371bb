#include "support/cpu_backends.hpp"

#include <tuple>

namespace paraxis::test {

using detail::backend_traits;
using detail::concat;

cpu_backend serial_cpu(simd_level simd) {
  return {concat("serial, ", name_of(simd)), backend_traits<serial_backend>::executor({simd})};
}

cpu_backend openmp_cpu(int threads, simd_level simd) {
  return {concat("OpenMP, threads = ", threads, ", ", name_of(simd)),
          backend_traits<openmp_backend>::executor({threads, simd})};
}

std::vector<simd_level> supported_simd_levels() {
  std::vector levels{simd_level::baseline, simd_level::avx2, simd_level::avx512, simd_level::vnni,
                     simd_level::amx};
  std::erase_if(levels, [](simd_level level) { return !simd_supported(level); });
  return levels;
}

std::vector<cpu_backend> every_cpu() {
  std::vector<cpu_backend> backends;
  int threads = 1;
  for (const simd_level simd : supported_simd_levels()) {
    // The levels from avx512 up differ only in their products of bytes, so one back end each will do.
    if (simd <= simd_level::avx512 || simd != best_simd_level()) backends.push_back(serial_cpu(simd));
    if (simd < simd_level::avx512 || simd == best_simd_level())
      backends.push_back(openmp_cpu(threads += 2, simd));
  }
  return backends;
}

}  // namespace paraxis::test
