#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "paraxis/kmeans/cpu/point_distances.hpp"

// What a search asks of its filters. Distances here are between rows and centroids that carry the table's
// `scale`.
namespace paraxis::detail::cpu {

/// Factors that outweigh the rounding of a few operations in float.
inline constexpr float rounded_down = 1 - 0x1p-20F;
inline constexpr float rounded_up = 1 + 0x1p-20F;

/// The label of a row that a filter has left to a finer one.
inline constexpr int undecided = -2;

/// Hamerly's bounds (2010) for one row. By default nothing is known.
struct row_bound {
  static constexpr float far = 1e30F;  ///< Beyond any `distance_below`.

  int label = 0;
  float radius = far;  ///< The row's own centroid is no farther than this,
  float lead = 0;      ///< and nearer than any other by at least this.

  /// From the most that the squared distance to its own can be, and the least for the others.
  static row_bound from_squares(int label, double own, double others) {
    constexpr float underflow = 0x1p-60F;
    const float radius = std::sqrt(static_cast<float>(std::abs(own))) * rounded_up + underflow;
    return {label, radius, distance_below(others) - radius};
  }

  static float distance_below(double square) {
    return std::sqrt(static_cast<float>(std::min(std::max(square, 0.0), 1e38))) * rounded_down;
  }
};

/// Where a filter's findings go.
struct label_sink {
  int* labels = nullptr;
  index_t first = 0;            ///< The row that `labels` starts at.
  row_bound* bounds = nullptr;  ///< For the whole table, or null.

  [[nodiscard]] int& label(index_t row) const { return labels[row - first]; }
};

/// The first of the centroids nearest to one row, by the direct distances that define the labels.
struct nearest_so_far {
  double least = std::numeric_limits<double>::max();
  int label = no_cluster;

  /// `tile` holds the centroids that are `listed`, which come after any met before.
  template <class T>
  void meet(simd_level simd, const cluster_table<T>& table, const T* row, const row_list& listed,
            const T* tile) {
    double squares[tallest_tile];
    with_simd(simd, [&](auto isa) { measure_tile(isa, tile, table.cols(), row, table.scale, squares); });
    for (index_t i = 0; i < listed.count; ++i) {
      if (!is_finite(squares[i]) || squares[i] >= least) continue;
      least = squares[i];
      label = static_cast<int>(listed[i]);
    }
  }
};

/// Compares one table's rows with a set of centroids in quick arithmetic, whose error it bounds.
template <class T>
class row_filter {
 public:
  row_filter() = default;
  virtual ~row_filter() = default;
  row_filter(const row_filter&) = delete;
  row_filter& operator=(const row_filter&) = delete;

  /// The centroids are packed by rows, and must last while the filter is used.
  virtual void prepare(const matrix_ref<const T>& centroids) = 0;

  /// Gives each row its exact label and its bounds, or leaves it `undecided`.
  virtual void label(const row_list& rows, const label_sink& out, int worker) = 0;

  /// For each place in `rows`, a squared distance that no centroid is within.
  virtual void bound_below(const row_list& rows, double* squares, int worker) = 0;

  /// Rows are scored this many at a time.
  [[nodiscard]] virtual index_t height() const = 0;
};

}  // namespace paraxis::detail::cpu
