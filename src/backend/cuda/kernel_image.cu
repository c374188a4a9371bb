// The kernels that are the same for every scalar type, and need nvcc.

#include "devices.hpp"
#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/primitives/blas/cuda/pipeline.cuh"
#include "paraxis/core/random.hpp"

namespace paraxis::detail::cuda {

namespace {

__global__ void empty_kernel() {}

}  // namespace

void require_kernels() {
  cudaFuncAttributes built{};
  check(cudaFuncGetAttributes(&built, empty_kernel),
        "load paraxis' kernels, which may be built for other GPUs");
}

bool kernels::single_precision_pays() const {
  return !has_tensor_engine(*session_);
}

void kernels::update(const matrix_ref<double>& symmetric, const symmetric_update& change) const {
  for_each_entry(*session_, symmetric.rows, symmetric.cols, [=] __device__(index_t row, index_t col) {
    symmetric(row, col) = change(symmetric(row, col), row, col);
  });
}

void kernels::pack_triangle(const matrix_ref<const double>& symmetric, double* packed) const {
  for_each_entry(*session_, symmetric.rows, symmetric.cols, [=] __device__(index_t row, index_t col) {
    if (col <= row) packed[packed_position(col, row)] = symmetric(row, col);
  });
}

void kernels::fill_random(const matrix_ref<double>& out, std::uint64_t seed) const {
  for_each_entry(*session_, out.rows, out.cols, [=] __device__(index_t row, index_t col) {
    out(row, col) = signed_uniform(seed, row * out.cols + col);
  });
}

}  // namespace paraxis::detail::cuda
