#pragma once

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/primitives/blas/kernels.hpp"
#include "paraxis/primitives/jacobi/block_pairs.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/primitives/jacobi/kernels.inc"
}
namespace cuda {
#include "paraxis/primitives/jacobi/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class S>
concept jacobi_kernels = blas_kernels<K, S> &&
    requires(const K& k, matrix_ref<S> x, block_step<S> step, rotation_threshold<real_of<S>> threshold) {
  sweep_pairs(k, step, threshold);
  rotate_block_pairs(k, x, step, pair_side::right);
  sweep_column_pairs(k, x, step, threshold);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/jacobi/cpu/block_pairs.hpp"
#endif
