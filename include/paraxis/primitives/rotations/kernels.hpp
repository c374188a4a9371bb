#pragma once

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/core/matrix_stack.hpp"
#include "paraxis/primitives/blas/kernels.hpp"

namespace paraxis::detail {

/// Q = H_0 H_1 ..., where H_j = I - taus[j] v v', and v is a 1 in row j with the rest of column j below it.
template <class S>
struct reflector_sequence {
  matrix_stack<S> vectors;
  const S* taus;  ///< One for each column of each matrix.
};

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/primitives/rotations/kernels.inc"
}
namespace cuda {
#include "paraxis/primitives/rotations/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class S>
concept reflection_kernels = portable_scalar<S> && requires(const K& k, reflector_sequence<S> q) {
  reflect_directly(k, q, q.vectors);
};

template <class K, class T>
concept qr_kernels = table_blas_kernels<K, T> &&
    requires(const K& k, mapped_table<T> table, matrix_ref<double> matrix, stage pass) {
  tsqr(k, table, matrix, pass);
  orthonormal_basis(k, matrix);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/rotations/cpu/householder_basis.hpp"
#include "paraxis/primitives/rotations/cpu/strips.hpp"
#include "paraxis/primitives/rotations/cpu/tsqr.hpp"
#endif
