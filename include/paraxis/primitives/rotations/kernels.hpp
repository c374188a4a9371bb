#pragma once

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/primitives/blas/kernels.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/primitives/rotations/kernels.inc"
}
namespace cuda {
#include "paraxis/primitives/rotations/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class T>
concept qr_kernels = table_blas_kernels<K, T> &&
    requires(const K& k, mapped_table<T> table, matrix_ref<double> matrix, stage pass) {
  tsqr(k, table, matrix, pass);
  orthonormal_basis(k, matrix);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/rotations/cpu/householder_basis.hpp"
#include "paraxis/primitives/rotations/cpu/tsqr.hpp"
#endif
