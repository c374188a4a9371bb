#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>

// cuBLAS and cuSOLVER are loaded when one of their routines is first wanted. Loading them takes some 200 MB,
// which a linked library would cost every run, even on a CPU. The driver is too, since a machine may have
// none.
namespace paraxis::detail::cuda {

enum class library { driver, blas, solver };

/// Throws `backend_error` if the library or the routine is absent.
void* find_routine(library in, const char* name);

void check(cusolverStatus_t status, const char* action);
void check(cublasStatus_t status, const char* action);

}  // namespace paraxis::detail::cuda

// A pointer to the routine, which each place looks up once.
#define PARAXIS_ROUTINE(in, name)                                                                    \
  [] {                                                                                               \
    static const auto found = reinterpret_cast<decltype(&(name))>(find_routine(library::in, #name)); \
    return found;                                                                                    \
  }()
#define PARAXIS_DRIVER(name) PARAXIS_ROUTINE(driver, name)
#define PARAXIS_CUBLAS(name) PARAXIS_ROUTINE(blas, name)
#define PARAXIS_CUSOLVER(name) PARAXIS_ROUTINE(solver, name)
