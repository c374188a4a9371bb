#pragma once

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

}  // namespace paraxis::detail
