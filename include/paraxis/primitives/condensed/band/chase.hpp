#pragma once

#include <cmath>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/rotations/reflector.hpp"

// From a band to a tridiagonal or lower bidiagonal matrix, by chasing bulges (Lang's method).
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
  R* column_reflectors =
      nullptr;  ///< Null if the matrix is symmetric, and else those that act on its columns.

  [[nodiscard]] constexpr bool is_symmetric() const { return column_reflectors == nullptr; }
  [[nodiscard]] constexpr int positions() const { return static_cast<int>(ceil_div(a.rows - 1, band_width)); }
  [[nodiscard]] constexpr int sweeps_at(int position) const { return (positions() - position) * band_width; }
  [[nodiscard]] constexpr index_t tiles() const { return packed_position(0, positions()); }

  /// A position's reflectors whose first rows are the `band_width` from 1 + band_width * level on.
  [[nodiscard]] constexpr R* tile(int position, int level, bool of_columns = false) const {
    return (of_columns ? column_reflectors : reflectors) + packed_position(position, level) * tile_size;
  }

  /// An entry of the band, counting from a position's first square. Zeros lie all around the matrix.
  [[nodiscard]] constexpr R entry(int position, int row, int col) const {
    const index_t start = 1 + index_t{position} * band_width;
    const index_t i = start + (row > col ? row : col);
    const index_t j = start + (row > col ? col : row);
    return (row >= col || is_symmetric()) && i < a.rows && j >= 0 && i - j <= band_width ? a(i, j) : 0;
  }
};

/// What a position passes back: the first row of its left tile, and the first entry of its square.
template <class Line, class R>
struct leading_row {
  Line entries;
  R corner;
};

/// One position's part of a sweep. Each back end has its own `Window`: the tiles, arithmetic on lines of
/// `band_width` numbers, and the post between positions. Both messages leave before the tiles are updated.
template <class R, class Window>
class bulge_step {
 public:
  PARAXIS_HOST_DEVICE bulge_step(const chase_job<R>& job, Window& window, int position, int sweep)
      : job_(job), w_(window), position_(position), sweep_(sweep), head_(sweep % band_width) {}

  PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void run() const {
    const int last = (head_ + band_width - 1) % band_width;
    if (sweep_ > 0) slide(last);
    const int pivot = position_ > 0 ? head_ : last;
    const line above = position_ > 0 ? w_.receive_reflector(sweep_) : line{};
    const line y = w_.left.times(above);
    const reflection h = clearing(w_.plus(w_.left.column(pivot), y, -w_.entry(above, pivot)));

    // The square loses u t' + z v'. Unless it is symmetric, its first row gets a reflector v of its own.
    if (job_.is_symmetric()) w_.send_reflector(sweep_, h.u);
    line t = job_.is_symmetric() ? w_.square.times(h.u) : w_.square.transposed_times(h.u);
    reflection second = h;
    if (job_.is_symmetric()) {
      t = w_.plus(t, h.u, -w_.dot(t, h.u) / 2);
      second.beta = w_.entry(w_.square.column(head_), head_) - 2 * h.first * w_.entry(t, head_);
    } else {
      second = clearing(w_.plus(w_.square.row(head_), t, -h.first));
      w_.send_reflector(sweep_, second.u);
    }
    const line g = w_.plus(w_.left.transposed_times(h.u), above, -w_.dot(y, h.u));
    const line row = w_.plus(w_.plus(w_.left.row(head_), above, -w_.entry(y, head_)), g, -h.first);
    w_.send_row(sweep_, {w_.with_entry(row, head_, h.beta), second.beta});

    const line z = job_.is_symmetric() ? t : w_.plus(w_.square.times(second.u), h.u, -w_.dot(t, second.u));
    w_.left.subtract(y, above, h.u, g);
    w_.square.subtract(h.u, t, z, second.u);
    keep(h, false);
    if (!job_.is_symmetric()) keep(second, true);
    if (position_ == 0 && sweep_ + 1 < job_.a.rows) {
      w_.store(h.beta, &job_.a(sweep_ + 1, sweep_));
      w_.store(second.beta, &job_.a(sweep_ + 1, sweep_ + 1));
    }
  }

 private:
  using line = typename Window::line;

  struct reflection {
    line u;
    R first;  ///< Its entry at the head.
    R beta;
  };

  /// Slides the tiles over the row that the next position passed back in the sweep before.
  PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void slide(int last) const {
    const auto next =
        sweep_ <= job_.sweeps_at(position_ + 1) ? w_.receive_row(sweep_ - 1) : leading_row<line, R>{};
    w_.left.set_column(last, w_.square.column(last));
    w_.left.set_row(last, w_.with_entry(line{}, last, w_.entry(next.entries, last)));
    w_.square.set_column(last, job_.is_symmetric() ? next.entries : line{});
    w_.square.set_row(last, w_.with_entry(next.entries, last, next.corner));
  }

  /// What turns x into a multiple of the head's axis.
  [[nodiscard]] PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE reflection clearing(const line& x) const {
    const line tail = w_.with_entry(x, head_, 0);
    const auto h = reflector<R>::of(w_.entry(x, head_), w_.dot(tail, tail));
    const R root = std::sqrt(h.tau);
    return {w_.with_entry(w_.plus(line{}, tail, root * h.scale), head_, root), root, h.beta};
  }

  PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void keep(const reflection& h, bool of_columns) const {
    w_.store_from(
        head_, h.u,
        job_.tile(position_, position_ + sweep_ / band_width, of_columns) + index_t{head_} * band_width);
  }

  const chase_job<R>& job_;
  Window& w_;
  int position_;
  int sweep_;
  int head_;  // The index of the tiles' first row.
};

}  // namespace paraxis::detail
