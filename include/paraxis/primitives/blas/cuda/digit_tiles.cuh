#pragma once

#include "paraxis/primitives/blas/cuda/digit_slab.cuh"

namespace paraxis::detail::cuda {

/// Adds the products of `digits`, which has a row for each panel, to `sums` below its diagonal. They are in
/// squared quanta, and signed.
void multiply_digits(const session& gpu, matrix_ref<const digit_slab> digits,
                     matrix_ref<unsigned long long> sums);

}  // namespace paraxis::detail::cuda
