#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/condensed/kernels.hpp"
#include "paraxis/primitives/rotations/reflectors.hpp"

// Blocked Householder reductions to bidiagonal and tridiagonal form, in place.
namespace paraxis::detail {

/// A = U B V'. The reflectors stay in the matrix that was reduced.
template <class S>
struct condensed_form {
  std::vector<real_of<S>> diagonal;
  std::vector<real_of<S>> off_diagonal;
  buffer<S> taus;
  reflector_sequence<S> left;   ///< U of a bidiagonal form.
  reflector_sequence<S> right;  ///< V, or a tridiagonal form's Q, but for the first coordinate.
};

/// For a real matrix of any shape. B is upper bidiagonal, with a column more than rows if A is wide.
template <class S, blas_kernels<S> K>
condensed_form<S> reduce_to_bidiagonal(const K& k, const matrix_ref<S>& a, const stage& stage) {
  const index_t count = std::min(a.rows, a.cols);
  buffer<S> taus = k.template allocate<S>(2, count);
  S* const row_taus = taus.data() + count;
  deferred_update update(k, a);
  for (index_t i = 0; i < count; ++i) {
    update.clear_column(i, i, i, taus.data() + i);
    if (i + 1 < a.cols) update.clear_row(i, i + 1, row_taus + i);
    if (!update.is_full()) continue;
    update.flush(i + 1, i + 1);
    stage.report(i, count);
  }
  const matrix_ref<S> above = a.corner(0, std::min<index_t>(1, a.cols));
  const reflector_sequence<S> columns{a.middle_cols(0, count), taus.data()};
  const reflector_sequence<S> rows{above.transposed().middle_cols(0, above.diagonal().rows), row_taus};
  return {real_diagonal(k, a), real_diagonal(k, above), std::move(taus), columns, rows};
}

/// For a Hermitian matrix. The tridiagonal one is real.
template <class S, blas_kernels<S> K>
condensed_form<S> reduce_to_tridiagonal(const K& k, const matrix_ref<S>& a, const stage& stage) {
  const index_t count = std::max<index_t>(a.rows - 1, 0);
  buffer<S> taus = k.template allocate<S>(1, count);
  deferred_update update(k, a);
  for (index_t i = 0; i < count; ++i) {
    update.clear_both(i, taus.data() + i);
    if (!update.is_full() && i + 1 < count) continue;
    update.flush_lower(i + 1);
    stage.report(i, count);
  }
  const reflector_sequence<S> below{a.block(a.rows - count, 0, count, count), taus.data()};
  return {real_diagonal(k, a), real_diagonal(k, below.vectors), std::move(taus), {}, below};
}

}  // namespace paraxis::detail
