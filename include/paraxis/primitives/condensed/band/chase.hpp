#pragma once

#include <cmath>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/rotations/reflector.hpp"

// From a band to a tridiagonal matrix, by chasing bulges (Lang's method).
//
// Sweep s clears column s with a reflector, and chases the bulge that this makes down the band, with a
// reflector at each position. A position keeps two tiles: the square on the diagonal that its reflector acts
// on, and the one to its left. They slide down by a row and a column each sweep, so only a reflector goes to
// the next position, and only a row comes back. Row r has the index (r - 1) % band_width in its tile, so
// nothing is moved.
namespace paraxis::detail {

inline constexpr int band_width = 32;

template <class R>
struct chase_job {
  static constexpr index_t tile_size = index_t{band_width} * band_width;

  matrix_ref<R> a;  ///< The band is in its lower triangle, and the result goes there too.
  R* reflectors;    ///< Each u has H = I - u u'.

  [[nodiscard]] constexpr int positions() const { return static_cast<int>(ceil_div(a.rows - 1, band_width)); }
  [[nodiscard]] constexpr int sweeps_at(int position) const { return (positions() - position) * band_width; }
  [[nodiscard]] constexpr index_t tiles() const { return packed_position(0, positions()); }

  /// A position's reflectors whose first rows are the `band_width` from 1 + band_width * level on.
  [[nodiscard]] constexpr R* tile(int position, int level) const {
    return reflectors + packed_position(position, level) * tile_size;
  }

  /// An entry of the band, counting from a position's first square. Zeros lie all around the matrix.
  [[nodiscard]] constexpr R entry(int position, int row, int col) const {
    const index_t start = 1 + index_t{position} * band_width;
    const index_t i = start + (row > col ? row : col);
    const index_t j = start + (row > col ? col : row);
    return i < a.rows && j >= 0 && i - j <= band_width ? a(i, j) : 0;
  }
};

/// What a position passes back: the first row of its left tile, and the first entry of its square.
template <class Line, class R>
struct leading_row {
  Line entries;
  R corner;
};

/// Slides a position's tiles over the row that the next position passed back after the sweep before.
template <class Window, class Line, class R>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void slide_window(Window& w, int sweep,
                                                            const leading_row<Line, R>& next) {
  const int last = (sweep - 1) % band_width;
  w.left.set_column(last, w.square.column(last));
  w.left.set_row(last, w.with_entry(Line{}, last, w.entry(next.entries, last)));
  const Line edge = w.with_entry(next.entries, last, next.corner);
  w.square.set_column(last, edge);
  w.square.set_row(last, edge);
}

/// One position's part of a sweep. Each back end has its own `Window`: the tiles, arithmetic on lines of
/// `band_width` numbers, and the post between positions. Both messages leave before the tiles are updated.
template <class R, class Window>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void chase_bulge(const chase_job<R>& job, Window& w, int position,
                                                           int sweep) {
  using line = typename Window::line;
  if (sweep > 0) {
    const bool has_next = sweep <= job.sweeps_at(position + 1);
    slide_window(w, sweep, has_next ? w.receive_row(sweep - 1) : leading_row<line, R>{});
  }
  const int head = sweep % band_width;
  const int pivot = position > 0 ? head : (head + band_width - 1) % band_width;
  const line above = position > 0 ? w.receive_reflector(sweep) : line{};
  const line y = w.left.times(above);
  const line x = w.plus(w.left.column(pivot), y, -w.entry(above, pivot));
  const line tail = w.with_entry(x, head, 0);
  const auto h = reflector<R>::of(w.entry(x, head), w.dot(tail, tail));
  const R root = std::sqrt(h.tau);
  const line u = w.with_entry(w.plus(line{}, tail, root * h.scale), head, root);
  w.send_reflector(sweep, u);

  const line g = w.plus(w.left.transposed_times(u), above, -w.dot(y, u));
  const line image = w.square.times(u);
  const line z = w.plus(image, u, -w.dot(image, u) / 2);
  const line row = w.plus(w.plus(w.left.row(head), above, -w.entry(y, head)), g, -root);
  const R corner = w.entry(w.square.column(head), head) - 2 * root * w.entry(z, head);
  w.send_row(sweep, {w.with_entry(row, head, h.beta), corner});

  w.left.subtract(y, above, u, g);
  w.square.subtract(u, z, z, u);
  w.store_from(head, u, job.tile(position, position + sweep / band_width) + index_t{head} * band_width);
  if (position == 0 && sweep + 1 < job.a.rows) {
    w.store(h.beta, &job.a(sweep + 1, sweep));
    w.store(corner, &job.a(sweep + 1, sweep + 1));
  }
}

}  // namespace paraxis::detail
