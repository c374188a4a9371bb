#pragma once

#include <algorithm>

#include "paraxis/backend/cpu/executor.hpp"

// The only code that depends on how a translation unit is built. It lives in an inline namespace named for
// that configuration, and so does `openmp_backend`, so units built differently can share a program.

#ifdef _OPENMP
#include <omp.h>
#define PARAXIS_CONFIGURATION with_openmp
#else
#define PARAXIS_CONFIGURATION without_openmp
#endif

namespace paraxis::detail::cpu {
inline namespace PARAXIS_CONFIGURATION {

/// If `threads` is 0, it takes as many as a parallel region would get here, within the process's CPU quota.
inline executor threaded_executor(simd_level simd, int threads) {
  if (threads < 0) throw invalid_input(concat("the number of threads cannot be negative, and is ", threads));
  require(threads <= most_threads, "there can be at most ", most_threads, " threads, not ", threads);
#ifdef _OPENMP
  if (omp_get_active_level() >= omp_get_max_active_levels()) return serial_executor(simd);
  const int wanted =
      std::min({threads > 0 ? threads : omp_get_max_threads(), omp_get_thread_limit(), most_threads});
  return {resolve(simd), wanted, threads == 0};
#else
  return serial_executor(simd);
#endif
}

}  // namespace PARAXIS_CONFIGURATION
}  // namespace paraxis::detail::cpu
