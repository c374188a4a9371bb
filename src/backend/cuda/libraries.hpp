#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>

// cuBLAS and cuSOLVER are loaded by dlopen on first use. They take some 200 MB, which linking would cost
// every run, even on a CPU. The driver is loaded likewise, since a machine may have none.
namespace paraxis::detail::cuda {

enum class library { driver, blas, solver };

/// Throws `backend_error` if the library or the routine is absent.
void* find_routine(library in, const char* name);

void check(cusolverStatus_t status, const char* action);
void check(cublasStatus_t status, const char* action);

}  // namespace paraxis::detail::cuda

// A pointer to the routine, looked up once for each call site.
#define PARAXIS_ROUTINE(in, name)                                                                    \
  [] {                                                                                               \
    static const auto found = reinterpret_cast<decltype(&(name))>(find_routine(library::in, #name)); \
    return found;                                                                                    \
  }()
#define PARAXIS_DRIVER(name) PARAXIS_ROUTINE(driver, name)
#define PARAXIS_CUBLAS(name) PARAXIS_ROUTINE(blas, name)
#define PARAXIS_CUSOLVER(name) PARAXIS_ROUTINE(solver, name)
