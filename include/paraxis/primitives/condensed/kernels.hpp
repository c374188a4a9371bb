#pragma once

#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/core/matrix_stack.hpp"
#include "paraxis/primitives/rotations/kernels.hpp"

namespace paraxis::detail {

enum class vector_side { right, left };

/// Matrices to reduce in place, as LAPACK's hetrd and gebrd do. Each has its own run of taus.
template <class S>
struct reduction_job {
  matrix_stack<S> a;
  S* column_taus;
  S* row_taus = nullptr;  ///< Null for Hermitian matrices, which are held whole.

  [[nodiscard]] constexpr bool is_hermitian() const { return row_taus == nullptr; }
};

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/primitives/condensed/kernels.inc"

/// The largest eigenvalues of a small symmetric matrix of any scale, one for each row of `vectors`. Nothing
/// if two of them agree to about 12 digits of its norm.
template <class R>
std::vector<R> syev_leading(const executor& cpu, const matrix_ref<const R>& matrix,
                            const matrix_ref<R>& vectors);
}  // namespace cpu
namespace cuda {
#include "paraxis/primitives/condensed/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class S>
concept condensed_kernels = blas_kernels<K, S> && requires(const K& k, matrix_ref<double> matrix) {
  syev(k, matrix, true);
};

template <class K, class S>
concept chip_kernels = portable_scalar<S> && requires(const K& k, reduction_job<S> job) {
  reduce_on_chip(k, job);
};

/// All that it takes to find the principal axes of a table of `T`.
template <class K, class T>
concept dense_kernels = qr_kernels<K, T> && condensed_kernels<K, double>;

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/condensed/cpu/small_eigh.hpp"
#endif
