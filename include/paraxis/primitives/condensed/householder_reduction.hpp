#pragma once

#include <algorithm>
#include <utility>

#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/condensed/band/to_band.hpp"
#include "paraxis/primitives/condensed/kernels.hpp"
#include "paraxis/primitives/rotations/deferred_update.hpp"
#include "paraxis/primitives/rotations/reflectors.hpp"

// Householder reductions to bidiagonal and tridiagonal form, in place, of working matrices that are scaled to
// about 1.
namespace paraxis::detail {

/// A = U B V', for each matrix of a stack. The diagonals and the reflectors stay in the reduced matrices.
template <class S>
struct condensed_form {
  matrix_ref<const S> diagonals;  ///< A column for each matrix, and real.
  matrix_ref<const S> off_diagonals;
  buffer<S> taus;
  reflector_sequence<S> left;   ///< U of a bidiagonal form.
  reflector_sequence<S> right;  ///< V, or a tridiagonal form's Q, on the last coordinates.
  buffer<S> chased{};           ///< After two stages, the reflectors of the second.
  chase_job<S> chase{};
};

/// target <- V target, or Q target.
template <class S, blas_kernels<S> K>
void back_transform(const K& k, const condensed_form<S>& form, const matrix_stack<S>& target) {
  if constexpr (band_kernels<K, S>) {
    if (form.chase.reflectors != nullptr) apply_chase(k, form.chase, target.first);
  }
  apply_reflectors(k, form.right, target.corner(target.rows() - form.right.vectors.rows(), 0));
}

/// Returns false, and changes nothing, unless the matrices suit the back end's fused kernel.
template <class S, blas_kernels<S> K>
bool try_on_chip([[maybe_unused]] const K& k, [[maybe_unused]] const reduction_job<S>& job) {
  if constexpr (chip_kernels<K, S>) {
    return reduce_on_chip(k, job);
  } else {
    return false;
  }
}

/// By panels, until what is left fits on the chip.
template <class S, blas_kernels<S> K>
void bidiagonalize_by_panels(const K& k, const matrix_ref<S>& a, S* column_taus, S* row_taus,
                             const stage& stage) {
  const index_t count = std::min(a.rows, a.cols);
  deferred_update update(k, a);
  for (index_t i = 0; i < count; ++i) {
    update.clear_column(i, i, i, column_taus + i);
    if (i + 1 < a.cols) update.clear_row(i, i + 1, row_taus + i);
    if (!update.is_full() || i + 1 == count) continue;
    update.flush(i + 1, i + 1);
    stage.report(i, count);
    if (try_on_chip<S>(k, {a.corner(i + 1, i + 1), column_taus + i + 1, row_taus + i + 1})) return;
  }
}

template <class S, blas_kernels<S> K>
void tridiagonalize_by_panels(const K& k, const matrix_ref<S>& a, S* taus, const stage& stage) {
  const index_t count = a.rows - 1;
  deferred_update update(k, a);
  for (index_t i = 0; i < count; ++i) {
    update.clear_both(i, taus + i);
    if (!update.is_full() && i + 1 < count) continue;
    update.flush_lower(i + 1);
    stage.report(i, count);
  }
}

/// For matrices of any shape but an empty one. B is upper bidiagonal, with a column more than rows if A is
/// wide.
template <class S, blas_kernels<S> K>
condensed_form<S> reduce_to_bidiagonal(const K& k, const matrix_stack<S>& a, const stage& stage) {
  const matrix_stack<S> above = a.corner(0, 1);
  const matrix_stack<S> columns = a.middle_cols(0, a.diagonals().rows);
  const matrix_stack<S> rows = above.transposed().middle_cols(0, above.diagonals().rows);
  buffer<S> taus = k.template allocate<S>(a.count, columns.cols() + rows.cols());
  S* const column_taus = taus.data();
  S* const row_taus = column_taus + a.count * columns.cols();
  stage.report(0.0);
  if (!try_on_chip<S>(k, {a, column_taus, row_taus})) {
    for (index_t i = 0; i < a.count; ++i)
      bidiagonalize_by_panels(k, a[i], column_taus + i * columns.cols(), row_taus + i * rows.cols(), stage);
  }
  return {a.diagonals(), above.diagonals(), std::move(taus), {columns, column_taus}, {rows, row_taus}};
}

/// The form of Hermitian matrices whose reflectors are to start `width` rows below the diagonal.
template <class S, any_executor K>
condensed_form<S> tridiagonal_layout(const K& k, const matrix_stack<S>& a, index_t width) {
  const index_t count = a.rows() - width;
  buffer<S> taus = k.template allocate<S>(a.count, count);
  const reflector_sequence<S> below{a.block(width, 0, count, count), taus.data()};
  return {a.diagonals(), a.corner(1, 0).diagonals(), std::move(taus), {}, below};
}

/// For a symmetric matrix that is larger than `band_width`: to a band by matrix products, and then by chasing
/// bulges.
template <class R, band_kernels<R> K>
condensed_form<R> reduce_in_two_stages(const K& k, const matrix_ref<R>& a, const stage& stage) {
  condensed_form<R> form = tridiagonal_layout<R>(k, a, band_width);
  reduce_to_band(k, a, form.taus.data(), stage);
  form.chase.a = a;
  form.chased = k.template allocate<R>(form.chase.tiles(), form.chase.tile_size);
  form.chase.reflectors = form.chased.data();
  chase_bulges(k, form.chase);
  return form;
}

/// For Hermitian matrices that are not empty. The tridiagonal ones are real.
template <class S, blas_kernels<S> K>
condensed_form<S> reduce_to_tridiagonal(const K& k, const matrix_stack<S>& a,
                                        [[maybe_unused]] bool wants_vectors, const stage& stage) {
  stage.report(0.0);
  if constexpr (band_kernels<K, S>) {
    if (a.count == 1 && two_stages_pay(k, a.first, wants_vectors))
      return reduce_in_two_stages(k, a.first, stage);
  }
  condensed_form<S> form = tridiagonal_layout(k, a, 1);
  if (try_on_chip<S>(k, {a, form.taus.data()})) return form;
  for (index_t i = 0; i < a.count; ++i)
    tridiagonalize_by_panels(k, a[i], form.taus.data() + i * (a.rows() - 1), stage);
  return form;
}

}  // namespace paraxis::detail
