#pragma once

#include <vector>

#include "paraxis/backend/cpu/householder_basis.hpp"
#include "paraxis/backend/cpu/lapack.hpp"
#include "paraxis/backend/cpu/runtime.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/backend/cpu/symmetric_qr.hpp"

// Dense factorisations: ours while they are the faster or the only ones, else LAPACK's.
namespace paraxis::detail::cpu {

inline std::vector<double> eigh(const runtime& runtime, const matrix_ref<double>& matrix) {
  return symmetric_qr(vector_kernels_for(runtime.simd), matrix).results(matrix);
}

inline void orthonormal_basis(const runtime& runtime, const matrix_ref<double>& matrix) {
  if (runtime.lapack != nullptr && matrix.cols > 32) return lapack_basis(runtime, matrix);
  householder_basis(vector_kernels_for(runtime.simd), matrix);
}

}  // namespace paraxis::detail::cpu
