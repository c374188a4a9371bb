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

/// target <- U target, or V target. If the target `is_identity`, what cannot change may be skipped.
template <class S, blas_kernels<S> K>
void back_transform(const K& k, const condensed_form<S>& form, vector_side side,
                    const matrix_stack<S>& target, bool is_identity = false) {
  const bool is_left = side == vector_side::left;
  if constexpr (band_kernels<K, S>) {
    if (form.chased.data() != nullptr) {
      // The chase ran on the transpose.
      const chase_job<S> own{form.chase.a, is_left ? form.chase.column_reflectors : form.chase.reflectors};
      apply_chase(k, own, target.first.middle_rows(0, own.a.rows));
      is_identity = false;
    }
  }
  const reflector_sequence<S>& q = is_left ? form.left : form.right;
  const index_t skipped = target.rows() - q.vectors.rows();
  apply_reflectors(k, q, target.corner(skipped, is_identity ? skipped : 0), applied::directly, is_identity);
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

/// The form that matrices will have whose right reflectors start `width` places from the diagonal.
template <class S, any_executor K>
condensed_form<S> condensed_layout(const K& k, const matrix_stack<S>& a, bool is_hermitian, index_t width) {
  const matrix_stack<S> lower = is_hermitian ? a : a.transposed();
  const matrix_stack<S> beyond = lower.corner(width, 0);
  const matrix_stack<S> right = beyond.middle_cols(0, beyond.diagonals().rows);
  const matrix_stack<S> left = a.middle_cols(0, is_hermitian ? 0 : a.diagonals().rows);
  buffer<S> taus = k.template allocate<S>(a.count, left.cols() + right.cols());
  const S* first = taus.data();
  return {a.diagonals(),
          lower.corner(1, 0).diagonals(),
          std::move(taus),
          {left, first},
          {right, first + a.count * left.cols()}};
}

/// For a real matrix that is square or tall, and wider than `band_width`: to a band by matrix products, and
/// then by chasing bulges.
template <class R, band_kernels<R> K>
condensed_form<R> reduce_in_two_stages(const K& k, const matrix_ref<R>& a, bool is_symmetric,
                                       const stage& stage) {
  condensed_form<R> form = condensed_layout<R>(k, a, is_symmetric, band_width);
  R* const taus = form.taus.data();
  is_symmetric ? reduce_to_band(k, a, taus, stage) : reduce_to_upper_band(k, a, taus, taus + a.cols, stage);
  chase_job<R>& job = form.chase;
  job.a = is_symmetric ? a : a.middle_rows(0, a.cols).transposed();
  form.chased = k.template allocate<R>(is_symmetric ? 1 : 2, job.tiles() * job.tile_size);
  job.reflectors = form.chased.data();
  if (!is_symmetric) job.column_reflectors = &form.chased.ref()(1, 0);
  chase_bulges(k, job);
  return form;
}

/// Hermitian matrices become real and tridiagonal. Any others become real and upper bidiagonal, with a column
/// more than rows if they are wide. They are not empty.
template <class S, blas_kernels<S> K>
condensed_form<S> reduce_to_condensed(const K& k, const matrix_stack<S>& a, bool is_hermitian,
                                      [[maybe_unused]] bool wants_vectors,
                                      const progress_callback& progress) {
  const stage whole(progress, is_hermitian ? "tridiagonalisation" : "bidiagonalisation");
  whole.report(0.0);
  if constexpr (band_kernels<K, S>) {
    if (a.count == 1 && a.rows() >= a.cols() && two_stages_pay(k, a.first, is_hermitian, wants_vectors))
      return reduce_in_two_stages(k, a.first, is_hermitian, whole);
  }
  condensed_form<S> form = condensed_layout(k, a, is_hermitian, 1);
  const index_t lefts = form.left.vectors.cols();
  S* const left_taus = form.taus.data();
  S* const right_taus = left_taus + a.count * lefts;
  if (try_on_chip<S>(k, {a, left_taus, is_hermitian ? nullptr : right_taus})) return form;
  for (index_t i = 0; i < a.count; ++i) {
    S* const own = right_taus + i * form.right.vectors.cols();
    is_hermitian ? tridiagonalize_by_panels(k, a[i], own, whole)
                 : bidiagonalize_by_panels(k, a[i], left_taus + i * lefts, own, whole);
  }
  return form;
}

}  // namespace paraxis::detail
