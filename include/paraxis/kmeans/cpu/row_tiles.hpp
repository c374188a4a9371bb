#pragma once

#include <limits>

#include "paraxis/kmeans/cluster_table.hpp"

// The arguments of the k-means SIMD kernels. They work on tiles: a few vectors of rows, transposed, so that
// each lane is a row and no sum crosses lanes.
namespace paraxis::detail::cpu {

inline constexpr index_t tallest_tile = 48;

/// Whether the kernels that are specialised by column count apply: at most `most_cols` columns of `T`, with
/// packed rows or contiguous columns.
template <class T>
bool has_short_rows(const cluster_table<T>& table, index_t most_cols) {
  const widening_ref<T>& x = table.values;
  const bool suits = x.col_stride == 1 ? x.row_stride == x.cols : x.row_stride == 1;
  return x.cols <= most_cols && suits && table.lengths == nullptr && !x.is_narrow();
}

/// Some of a table's rows, in ascending order.
struct row_list {
  index_t first = 0;
  index_t count = 0;
  const index_t* chosen = nullptr;  ///< If null, they run on from `first`.

  /// Places past the end repeat the last row.
  index_t operator[](index_t place) const {
    place = place < count ? place : count - 1;
    return chosen != nullptr ? chosen[place] : first + place;
  }

  /// Up to `most` rows from a place on. Rows that follow each other are not `chosen`.
  [[nodiscard]] row_list part(index_t place, index_t most) const {
    const index_t size = most < count - place ? most : count - place;
    if (chosen == nullptr) return {first + place, size};
    const bool is_run = chosen[place + size - 1] - chosen[place] == size - 1;
    return {chosen[place], size, is_run ? nullptr : chosen + place};
  }
};

/// Centroids c, centred and scaled as the rows x will be. A centroid's score is (1/2 - error) |c|^2 - x . c.
/// Without rounding it would order them as their distances do, and it is off by at most
/// error * |x|^2 / 2 upwards, or that and 2 error * |c|^2 downwards.
template <class T>
struct centroid_filter {
  /// Beyond this length a centroid is left out, and no margin counts as wider than this, so products cannot
  /// overflow.
  static constexpr double longest = 1e15;
  static constexpr T widest_margin = 1e10;

  const T* panels = nullptr;  ///< For each `group` centroids: their scores at x = 0, then each column of -c.
  index_t group = 0;
  index_t groups = 0;
  T error = 0;
  T underflow = 0;
};

/// The two best scores of each row in a tile.
template <class T>
struct tile_scores {
  T best[tallest_tile];
  T second[tallest_tile];
  T squared_length[tallest_tile];
  int labels[tallest_tile];
};

/// Sums of some columns of a table, a row for each cluster, with the weight after them.
struct partial_sums {
  static constexpr int most_copies = 4;  ///< Used in rotation, to break store-to-load dependencies.

  double* data = nullptr;
  index_t stride = 0;       ///< Whole vectors: 4 if that is enough, else a multiple of 8.
  index_t copy_stride = 0;  ///< 0 if there is one copy.
};

}  // namespace paraxis::detail::cpu
