#pragma once

#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/data/sparse_buffer.hpp"
#include "paraxis/primitives/sparse/operands.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/primitives/sparse/kernels.inc"

// A CPU can also sum columns by scattering compressed rows, which needs no transposed copy.

/// False for a table so wide that the threads' own sums would cost more than the copy.
PARAXIS_INLINE bool scattering_pays(const executor& /*on*/, index_t cols, index_t entries);

template <class T>
std::vector<stored_total> scatter_totals(const executor& /*on*/, const sparse_ref<T>& x,
                                         const row_factors& roots, const stage& stage);

/// sums = [X 1]' Y, for strips Y and `sums`. Rows whose factor is 0 are skipped.
template <class T>
void scatter_strip(const executor& /*on*/, const sparse_ref<T>& x, const row_factors& factors,
                   const matrix_ref<const double>& y, const matrix_ref<double>& sums);

/// The same for the Y that `multiply_lines` would give, in one reading of X.
template <class T>
void scatter_products(const executor& /*on*/, const sparse_ref<T>& x, const line_product& product,
                      const matrix_ref<double>& sums);
}  // namespace cpu
namespace cuda {
#include "paraxis/primitives/sparse/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class T>
concept sparse_kernels = any_executor<K> && requires(const K& k, sparse_ref<T> x, sparse_output<T> copy,
                                                     line_product product, matrix_ref<double> out) {
  transpose_lines(k, x, copy);
  multiply_lines(k, x, product, out, false);
  add_pair_sums(k, x, x, product.intercept, out);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/sparse/cpu/pair_sums.hpp"
#include "paraxis/primitives/sparse/cpu/products.hpp"
#include "paraxis/primitives/sparse/cpu/transpose.hpp"
#endif
