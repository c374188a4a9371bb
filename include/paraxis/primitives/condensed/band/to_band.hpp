#pragma once

#include <algorithm>

#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/blas/working.hpp"
#include "paraxis/primitives/condensed/band/kernels.hpp"

namespace paraxis::detail {

/// Reduces a symmetric matrix to a band, by a QR factorisation and a few matrix products for each panel. The
/// reflectors stay below the band, and there are as many taus as rows below its first square.
template <class R, band_kernels<R> K>
void reduce_to_band(const K& k, const matrix_ref<R>& a, R* taus, const stage& stage) {
  constexpr index_t width = band_width;
  const buffer<R> sides = k.template allocate<R>(a.rows, 3 * width);  // [V W V] holds [V W] and [W V].
  const buffer<R> scaled = k.template allocate<R>(a.rows, width);
  const buffer<R> overlap = k.template allocate<R>(width, width);
  for (index_t first = 0; first + width < a.rows; first += width) {
    const matrix_ref<R> rest = a.corner(first + width, first + width);
    const auto side = [&](index_t at, index_t count = 1) {
      return sides.ref().block(0, at * width, rest.rows, count * width);
    };
    const matrix_ref<R> vt = scaled.ref().middle_rows(0, rest.rows);
    factor_panel(k, a.block(first + width, first, rest.rows, width), {taus + first, side(0), side(2), vt});
    // Q'A Q = A - V W' - W V', for W = Y - V (V T)'Y / 2 and Y = A V T.
    symm(k, rest.read_only(), vt.read_only(), side(1));
    gemm(k, adjoint(vt), as_is(side(1)), overlap.ref(), assigning);
    gemm(k, as_is(side(0)), as_is(overlap.ref()), side(1), {-0.5, true});
    syr2k(k, side(0, 2).read_only(), side(1, 2).read_only(), rest);
    stage.report(first, a.rows);
  }
}

/// The same for a square or tall matrix, to an upper band, by a QR factorisation of some columns and then one
/// of some rows. There is a tau for each column, and for each row that reaches beyond the band.
template <class R, band_kernels<R> K>
void reduce_to_upper_band(const K& k, const matrix_ref<R>& a, R* column_taus, R* row_taus,
                          const stage& stage) {
  constexpr index_t width = band_width;
  const buffer<R> left = k.template allocate<R>(a.rows, 2 * width);   // [V X]
  const buffer<R> right = k.template allocate<R>(a.cols, 2 * width);  // [Y W]
  const buffer<R> scaled = k.template allocate<R>(a.rows, width);
  const buffer<R> overlap = k.template allocate<R>(width, width);
  for (index_t first = 0; first < a.cols; first += width) {
    const matrix_ref<R> panel = a.corner(first, first).middle_cols(0, std::min(width, a.cols - first));
    const matrix_ref<R> v = left.ref().block(0, 0, panel.rows, width);
    const matrix_ref<R> vt = scaled.ref().middle_rows(0, panel.rows);
    factor_panel(k, panel, {column_taus + first, v, v, vt});
    const matrix_ref<R> rest = a.corner(first, first + panel.cols);
    if (rest.empty()) return;

    // Q'A = A - V Y'. Only the next panel's rows take that at once.
    const matrix_ref<R> y = right.ref().block(0, 0, rest.cols, width);
    gemm(k, adjoint(rest), as_is(vt), y, assigning);
    gemm(k, as_is(v.middle_rows(0, width)), adjoint(y), rest.middle_rows(0, width), subtracting);
    const matrix_ref<R> w = right.ref().block(0, width, rest.cols, width);
    const matrix_ref<R> wt = scaled.ref().middle_rows(0, rest.cols);
    factor_panel(k, rest.middle_rows(0, width).transposed(), {row_taus + first, w, w, wt});

    // The rows below lose V Y' + X W', for X = (A - V Y') W T.
    const matrix_ref<R> below = rest.corner(width, 0);
    const matrix_ref<R> both = left.ref().middle_rows(width, below.rows);
    gemm(k, adjoint(y), as_is(wt), overlap.ref(), assigning);
    gemm(k, as_is(below), as_is(wt), both.corner(0, width), assigning);
    gemm(k, as_is(both.middle_cols(0, width)), as_is(overlap.ref()), both.corner(0, width), subtracting);
    gemm(k, as_is(both), adjoint(right.ref().middle_rows(0, rest.cols)), below, subtracting);
    stage.report(first, a.cols);
  }
}

}  // namespace paraxis::detail
