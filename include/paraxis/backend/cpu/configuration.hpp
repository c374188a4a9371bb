#pragma once

#include <functional>

#include "paraxis/backend/cpu/lapack.hpp"
#include "paraxis/backend/cpu/runtime.hpp"

// The only code that depends on how a translation unit is built. It lives in an inline namespace named for
// that configuration, and so do the CPU back ends, so units built differently can share a program.

#if defined(_OPENMP) && defined(PARAXIS_USE_LAPACKE)
#define PARAXIS_CONFIGURATION with_openmp_and_lapacke
#elif defined(_OPENMP)
#define PARAXIS_CONFIGURATION with_openmp
#elif defined(PARAXIS_USE_LAPACKE)
#define PARAXIS_CONFIGURATION with_lapacke
#else
#define PARAXIS_CONFIGURATION standalone
#endif

#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef PARAXIS_USE_LAPACKE
#include <dlfcn.h>

// Declared here because <lapacke.h> would bring <complex.h>, and its macro I, into every user's program.
// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter, readability-redundant-declaration)
extern "C" {
int LAPACKE_dgeqrf(int, int, int, double*, int, double*);
int LAPACKE_dorgqr(int, int, int, int, double*, int, const double*);
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter, readability-redundant-declaration)
#endif

namespace paraxis::detail::cpu {
inline namespace PARAXIS_CONFIGURATION {

#ifdef PARAXIS_USE_LAPACKE
/// Which BLAS stands behind LAPACKE is often settled only when the program is loaded.
inline blas_thread_control loaded_thread_control() {
  const auto getter = [](const char* name) { return reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, name)); };
  const auto setter = [](const char* name) {
    return reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, name));
  };
  // An OpenBLAS that is built on OpenMP follows the calling thread's OpenMP setting, whatever its own says.
  constexpr int built_on_openmp = 2;  // OPENBLAS_OPENMP
  if (const auto threading = getter("openblas_get_parallel");
      threading != nullptr && threading() == built_on_openmp)
    return {getter("omp_get_max_threads"), setter("omp_set_num_threads"), true};
  return {getter("openblas_get_num_threads"), setter("openblas_set_num_threads")};
}
#endif

inline const lapack_routines* linked_lapack() {
#ifdef PARAXIS_USE_LAPACKE
  static const lapack_routines routines{LAPACKE_dgeqrf, LAPACKE_dorgqr, loaded_thread_control()};
  return &routines;
#else
  return nullptr;
#endif
}

inline runtime serial_runtime(simd_level simd) {
  return {resolve(simd), linked_lapack()};
}

/// `threads` is 0 for OpenMP's default.
inline runtime threaded_runtime(simd_level simd, int threads) {
  if (threads < 0) throw invalid_input(concat("the number of threads cannot be negative, and is ", threads));
  require(threads <= most_threads, "there can be at most ", most_threads, " threads, not ", threads);
  runtime result = serial_runtime(simd);
#ifdef _OPENMP
  result.threads = threads > 0 ? threads : omp_get_max_threads();
  result.launch = [](int team, const std::function<void(int)>& work) {
#pragma omp parallel num_threads(team)
    work(omp_get_thread_num());
  };
#endif
  return result;
}

}  // namespace PARAXIS_CONFIGURATION
}  // namespace paraxis::detail::cpu
