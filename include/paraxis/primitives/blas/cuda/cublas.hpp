#pragma once

#include "paraxis/backend/cuda/session.cuh"
#include "paraxis/primitives/blas/operand.hpp"

namespace paraxis::detail::cuda {

/// cuBLAS's products, for matrices that are not empty.
template <class S>
void cublas_gemm(const session& gpu, const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out,
                 const epilogue& how, const gemm_strides& strides = {0, 0, 0, 1});
template <class S>
void cublas_hemv(const session& gpu, const matrix_ref<const S>& a, const S* x, S* y);
template <class S>
void cublas_herk(const session& gpu, const matrix_ref<const S>& columns, const matrix_ref<S>& out);

}  // namespace paraxis::detail::cuda
