// Checks that the library holds code for this GPU.

#include "devices.hpp"
#include "paraxis/backend/cuda/launch.cuh"

namespace paraxis::detail::cuda {

namespace {

__global__ void empty_kernel() {}

}  // namespace

void require_kernels() {
  cudaFuncAttributes built{};
  check(cudaFuncGetAttributes(&built, empty_kernel),
        "load paraxis' kernels, which may be built for other GPUs");
}

}  // namespace paraxis::detail::cuda
