#pragma once

#include <algorithm>
#include <utility>

#include "paraxis/primitives/blas/cpu/strip_product.hpp"
#include "paraxis/primitives/condensed/band/kernels.hpp"
#include "paraxis/primitives/rotations/householder_tasks.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/condensed/band/cpu/to_band.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

// The first stage on a CPU. A is cut into squares of `band_width`, and only those on and below the diagonal
// are kept.
namespace paraxis::detail::cpu {

static_assert(band_width == strip_cols);

template <class R>
bool two_stages_pay(const executor& /*cpu*/, const matrix_ref<R>& a, bool is_symmetric, bool wants_vectors) {
  return a.cols > (is_symmetric ? (wants_vectors ? 600 : 400) : 128);
}

/// Householder's QR, with one pass for each column. The reflectors are left unscaled in `rows`.
template <class R>
struct panel_reflectors {
  panel_reflectors(simd_level simd, const matrix_ref<R>& rows) {
    R weights[band_width] = {};
    R dots[band_width];
    for (int j = 0; j < std::min<index_t>(rows.rows, band_width); ++j) {
      with_simd(simd, [&](auto isa) { reflect_panel(isa, rows, j - 1, weights, dots); });
      const auto h = reflector<R>::of(rows(j, j), dots[j]);
      taus[j] = h.tau;
      scales[j] = h.scale;
      for (int col = 0; col < band_width; ++col) {
        const R along = rows(j, col) + h.scale * dots[col];
        products[j][col] = scales[col] * along;
        weights[col] = col > j ? h.tau * h.scale * along : 0;
        if (col > j) rows(j, col) -= h.tau * along;
      }
      rows(j, j) = h.beta;
    }
  }

  /// Moves a row from `out.vt`, where it was worked on, to the panel and to V.
  void finish_row(index_t row, const matrix_ref<R>& panel, const panel_factors<R>& out) const {
    R* entries = &out.vt(row, 0);
    R* v = &out.v(row, 0);
    for (index_t col = 0; col < band_width; ++col)
      v[col] = row > col ? entries[col] * scales[col] : static_cast<R>(row == col);
    for (index_t col = 0; col < panel.cols; ++col) panel(row, col) = row > col ? v[col] : entries[col];
    if (out.v_again.data != out.v.data) std::copy_n(v, band_width, &out.v_again(row, 0));
    std::fill_n(entries, band_width, R{0});
  }

  R taus[band_width] = {};
  R scales[band_width] = {};
  R products[band_width][band_width] = {};  ///< V'V, below the diagonal.
};

template <class R>
void factor_panel(const executor& cpu, const matrix_ref<R>& panel, const panel_factors<R>& out) {
  constexpr index_t width = band_width;
  const partition pieces{panel.rows, 2 * width};
  const auto for_pieces = [&](auto body) {
    cpu.for_each(pieces.count(), {},
                 [&](index_t piece, int /*worker*/) { body(pieces.first(piece), pieces.size(piece)); });
  };
  for_pieces([&](index_t first, index_t count) {
    for (index_t row = first; row < first + count; ++row) {
      for (index_t col = 0; col < width; ++col) out.vt(row, col) = col < panel.cols ? panel(row, col) : 0;
    }
  });
  const panel_reflectors<R> q(cpu.simd, out.vt);
  std::copy_n(q.taus, std::min(panel.rows, panel.cols), out.taus);
  R triangle[width * width];
  const matrix_ref<R> t = packed_ref(triangle, width, width);
  const form_wy_factor<R> form_t{packed_ref(q.products[0], width, width, column_major), q.taus, width, t,
                                 width};
  for (index_t row = 0; row < width; ++row) form_t(row, serial_team{});

  for_pieces([&](index_t first, index_t count) {
    for (index_t row = first; row < first + count; ++row) q.finish_row(row, panel, out);
    add_strip_product<R>(cpu.simd, out.v.middle_rows(first, count), t, out.vt.middle_rows(first, count));
  });
}

/// A task takes a band of A's rows: the squares left of the diagonal as they are, and the rest transposed.
template <class R>
void symm(const executor& cpu, const matrix_ref<const R>& a, const matrix_ref<const R>& x,
          const matrix_ref<R>& out) {
  const partition squares{a.rows, band_width};
  const partition bands{squares.count(), a.rows > 2048 ? 4 : 1};
  const auto square = [&](index_t i, index_t j) {
    return a.block(squares.first(i), squares.first(j), squares.size(i), squares.size(j));
  };
  cpu.for_each(bands.count(), {}, [&](index_t band, int /*worker*/) {
    const index_t first = bands.first(band);
    const index_t last = first + bands.size(band);
    const auto add = [&](index_t i, index_t j, index_t next_i, index_t next_j) {
      const index_t below = std::max(next_i, next_j);
      const bool has_next = (below + 1) * band_width <= a.rows;
      const auto ahead =
          has_next ? square(below, std::min(next_i, next_j)).transposed() : matrix_ref<const R>{};
      add_strip_product<R>(cpu.simd, j <= i ? square(i, j) : square(j, i).transposed(),
                           x.corner(squares.first(j), 0), out.corner(squares.first(i), 0), ahead);
    };
    for (index_t row = squares.first(first); row < std::min(a.rows, last * band_width); ++row)
      std::fill_n(&out(row, 0), band_width, R{0});
    // Both loops go down A's columns.
    for (index_t j = 0; j < first; ++j) {
      for (index_t i = first; i < last; ++i) add(i, j, i, j + 1);
    }
    for (index_t i = first; i < last; ++i) {
      for (index_t j = first; j < squares.count(); ++j) add(i, j, i, j + 2);
    }
  });
}

/// A task takes a few squares' columns, longest first.
template <class R>
void syr2k(const executor& cpu, const matrix_ref<const R>& left, const matrix_ref<const R>& right,
           const matrix_ref<R>& a) {
  const partition squares{a.rows, band_width};
  const buffer<R> packed = host_buffer<R>(squares.count() * left.cols, band_width);
  const auto negated = [&](index_t i) { return packed.ref().middle_rows(i * left.cols, left.cols); };
  cpu.for_rows(squares.count(), 16 * left.cols * band_width, [&](index_t first, index_t count) {
    for (index_t i = first; i < first + count; ++i) {
      for (index_t row = 0; row < band_width; ++row) {
        for (index_t col = 0; col < left.cols; ++col)
          negated(i)(col, row) = row < squares.size(i) ? -left(squares.first(i) + row, col) : 0;
      }
    }
  });
  const auto square = [&](index_t i, index_t j) {
    return a.block(squares.first(i), squares.first(j), squares.size(i), squares.size(j)).transposed();
  };
  cpu.for_each(squares.count(), {}, [&](index_t j, int /*worker*/) {
    const matrix_ref<const R> factor = right.middle_rows(squares.first(j), squares.size(j));
    const auto add = [&](index_t i, const matrix_ref<R>& to) {
      const auto ahead = (i + 2) * band_width <= a.rows ? square(i + 1, j) : matrix_ref<R>{};
      add_strip_product<R>(cpu.simd, factor, negated(i), to, ahead);
    };
    for (index_t i = j; i < a.rows / band_width; ++i) add(i, square(i, j));
    if (a.rows % band_width == 0) return;
    R ragged[band_width][band_width] = {};
    const matrix_ref<R> last = square(squares.count() - 1, j);
    add(squares.count() - 1, packed_ref(ragged[0], band_width, band_width));
    for_each_stored(last, [&](index_t row, index_t col) { last(row, col) += ragged[row][col]; });
  });
}

}  // namespace paraxis::detail::cpu
