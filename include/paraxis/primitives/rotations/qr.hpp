#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/rotations/deferred_update.hpp"
#include "paraxis/primitives/rotations/kernels.hpp"
#include "paraxis/primitives/rotations/reflectors.hpp"

// QR factorisations in place: R on and above the diagonal, and Q's reflectors below it.
namespace paraxis::detail {

/// Returns the reflectors' taus.
template <class S, blas_kernels<S> K>
buffer<S> factor_in_place(const K& k, const matrix_ref<S>& a) {
  constexpr index_t width = deferred_update<S, K>::most_rank;
  const index_t count = std::min(a.rows, a.cols);
  buffer<S> taus = k.template allocate<S>(1, count);
  for (index_t first = 0; first < count; first += width) {
    const matrix_ref<S> panel = a.corner(first, first).middle_cols(0, std::min(width, count - first));
    deferred_update update(k, panel);
    for (index_t i = 0; i < panel.cols; ++i) update.clear_column(0, i, i, taus.data() + first + i);
    apply_reflectors(k, reflector_sequence<S>{panel, taus.data() + first},
                     a.corner(first, first + panel.cols), applied::as_adjoint);
  }
  return taus;
}

template <class S>
struct pivoted_factors {
  buffer<S> taus;
  std::vector<index_t> column_order;
};

/// QR with column pivoting, as in LAPACK's geqp3, for a tall matrix.
template <class S, blas_kernels<S> K>
pivoted_factors<S> factor_with_pivoting(const K& k, const matrix_ref<S>& a, const stage& stage) {
  using candidate = pivot_candidate<real_of<S>>;
  std::vector<candidate> start;
  for (const auto& size : column_sizes(k, a)) start.push_back({size.norm, size.norm, std::ssize(start)});
  const buffer<candidate> candidates = upload(k, start);
  pivoted_factors<S> result{k.template allocate<S>(1, a.cols), {}};

  deferred_update update(k, a);
  for (index_t i = 0, top = 0; i < a.cols; ++i) {
    k.for_items(1, choose_pivot<S>{a.corner(0, i), update.right().corner(i, 0), candidates.data() + i});
    update.clear_column(top, i, i, result.taus.data() + i);
    k.for_items(a.cols - i - 1,
                downdate_norms<S>{a.corner(top, i + 1), update.left().corner(top, 0),
                                  update.right().corner(i + 1, 0), i - top, candidates.data() + i + 1});
    if (!update.is_full()) continue;
    update.flush(std::exchange(top, i + 1), i + 1);
    stage.report(i, a.cols);
  }
  for (const candidate& column : fetch(k, candidates)) result.column_order.push_back(column.origin);
  return result;
}

/// A tall matrix of doubles, scaled to about 1, becomes the Q of its QR factorisation.
template <blas_kernels<double> K>
void orthonormalize(const K& k, const matrix_ref<double>& tall) {
  if constexpr (!K::on_device) {
    // The CPU's `orthonormal_basis` is unblocked and serial.
    if (tall.cols > 48 && tall.rows * tall.cols > index_t{1} << 17) {
      const buffer<double> factors = working_copy(k, tall);
      const buffer<double> taus = factor_in_place(k, factors.ref());
      return convert(
          k, form_reflectors(k, reflector_sequence<double>{factors.ref(), taus.data()}, tall.cols).ref(),
          tall);
    }
  }
  orthonormal_basis(k, tall);
}

/// Fills the rest of `basis` so that all its columns are orthonormal, as the first `known` are already.
template <class S, blas_kernels<S> K>
void complete_basis(const K& k, const matrix_ref<S>& basis, index_t known) {
  if (known == basis.cols) return;
  const buffer<S> factors = working_copy(k, basis.middle_cols(0, known));
  const buffer<S> taus = factor_in_place(k, factors.ref());
  const matrix_ref<S> rest = basis.corner(0, known);
  k.for_entries(rest.rows, rest.cols, fill_diagonal<S>{rest, known});
  apply_reflectors(k, reflector_sequence<S>{factors.ref(), taus.data()}, rest);
}

/// Orthonormal columns, followed by as many more as make `cols`.
template <class T, class S = working_of<T>, any_executor K>
buffer<S> completed_basis(const K& k, const matrix_ref<T>& known, index_t cols) {
  buffer<S> basis = working_matrix<S>(k, known.rows, cols);
  convert(k, known, basis.ref().middle_cols(0, known.cols));
  complete_basis(k, basis.ref(), known.cols);
  return basis;
}

}  // namespace paraxis::detail
