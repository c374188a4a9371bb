#include "libraries.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstddef>
#include <string>

#include "paraxis/core/error.hpp"

namespace paraxis::detail::cuda {
namespace {

/// cuBLAS and cuSOLVER report an internal error when they lack the memory for a handle, or to load a kernel.
bool is_nearly_full() {
  constexpr std::size_t little = std::size_t{256} << 20U;
  std::size_t free = 0;
  std::size_t total = 0;
  if (cudaMemGetInfo(&free, &total) == cudaSuccess) return free < little;
  cudaGetLastError();
  return false;
}

[[noreturn]] void fail(const std::string& failure, bool lacked_memory, bool refused_argument) {
  if (lacked_memory || (!refused_argument && is_nearly_full())) throw out_of_memory("GPU", failure);
  throw backend_error(failure);
}

}  // namespace

void* find_routine(library in, const char* name) {
  const std::string file = in == library::driver ? "libcuda.so.1"
                           : in == library::blas ? concat("libcublas.so.", CUBLAS_VER_MAJOR)
                                                 : concat("libcusolver.so.", CUSOLVER_VER_MAJOR);
  void* const loaded = dlopen(file.c_str(), RTLD_LAZY);
  void* const routine = loaded != nullptr ? dlsym(loaded, name) : nullptr;
  if (routine == nullptr) throw backend_error(concat("this needs CUDA's ", file, ": ", dlerror()));
  return routine;
}

void check(cusolverStatus_t status, const char* action) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  fail(concat("cuSOLVER could not ", action, " (status ", status, ")"),
       status == CUSOLVER_STATUS_ALLOC_FAILED, status == CUSOLVER_STATUS_INVALID_VALUE);
}

void check(cublasStatus_t status, const char* action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  fail(concat("cuBLAS could not ", action, ": ", PARAXIS_CUBLAS(cublasGetStatusString)(status)),
       status == CUBLAS_STATUS_ALLOC_FAILED, status == CUBLAS_STATUS_INVALID_VALUE);
}

}  // namespace paraxis::detail::cuda
