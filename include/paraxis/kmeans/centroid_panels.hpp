#pragma once

#include <algorithm>
#include <limits>

#include "paraxis/kmeans/cluster_table.hpp"

namespace paraxis::detail {

/// Centroids as `rank_centroids` reads them: as they are, and in float for a filter. Every pointer is
/// resident.
///
/// A row ranks centroids by their keys: the squared distance, plus any price p. Take the row x and a centroid
/// c from the table's centre, in its scale, and let q = |c|^2 + p. The key is then |x|^2 + 2 (q / 2 - x . c).
/// The filter's score is (1/2 - error) q - x . c, which rounding moves by at most error (|x|^2 + q).
template <class T>
struct centroid_panels {
  static constexpr index_t width = 64;  ///< The centroids in a panel.
  static constexpr index_t slab = 8;    ///< A panel's depth is a multiple of this.
  /// Squared lengths below this cannot make a score overflow.
  static constexpr double longest = 1e30;

  matrix_ref<const T> points;      ///< Packed, by rows.
  const double* prices = nullptr;  ///< None is negative. Null if all are 0.
  /// Each panel has a row for each column of -c, one for the scores at x = 0, and then zeros. So x with a 1
  /// appended, times a panel, gives its scores. Those of the centroids that pad the last panel are huge.
  const float* panels = nullptr;
  double error = 0;

  [[nodiscard]] constexpr index_t depth() const { return round_up(points.cols + 1, slab); }
  [[nodiscard]] constexpr index_t padded_count() const { return round_up(points.rows, width); }

  /// Scores are dealt out in turn to this many groups. The mth least of the groups' minima is at least the
  /// mth least score, and seldom much more.
  [[nodiscard]] constexpr index_t groups_for(index_t m) const {
    return std::min(round_up(4 * m, width), padded_count());
  }

  /// If not, every centroid has to be measured.
  [[nodiscard]] PARAXIS_HOST_DEVICE bool can_filter(double squared_length) const {
    return error < 1.0 / 16 && is_finite(squared_length) && squared_length < longest;
  }

  /// If m scores are at most `bound`, no centroid that scores more than this is among the first m. It
  /// follows from q <= 2 (|x|^2 + key), with room for the rounding of |x|^2 and for underflow.
  [[nodiscard]] constexpr double score_limit(double bound, double squared_length) const {
    const double underflow = static_cast<double>(8 * (points.cols + 8)) * std::numeric_limits<float>::min();
    return (bound + 11 * error * squared_length + underflow) / (1 - 8 * error);
  }

  /// One that is not finite becomes the largest double, so that it sorts last.
  [[nodiscard]] PARAXIS_HOST_DEVICE double key(double squared_distance, index_t cluster) const {
    if (!is_finite(squared_distance)) return std::numeric_limits<double>::max();
    return prices != nullptr ? squared_distance + prices[cluster] : squared_distance;
  }
};

struct ranked_centroid {
  double key;
  int label;

  constexpr bool operator<(const ranked_centroid& other) const {
    return key < other.key || (key == other.key && label < other.label);
  }
};

/// Where each row's first m centroids go, in order. Both are resident, and have m columns.
template <class T>
struct ranking {
  matrix_ref<int> labels;
  matrix_ref<T> distances{};  ///< The roots of the keys, unscaled. Empty if they are not wanted.

  [[nodiscard]] constexpr ranking middle_rows(index_t first, index_t count) const {
    return {labels.middle_rows(first, count),
            distances.empty() ? distances : distances.middle_rows(first, count)};
  }

  /// Returns whether what it wrote is finite. A centroid at no finite distance is written as `no_cluster`.
  [[nodiscard]] PARAXIS_HOST_DEVICE bool write(index_t row, index_t place, const ranked_centroid& found,
                                               double distance_scale) const {
    const bool is_reached = found.key < std::numeric_limits<double>::max();
    labels(row, place) = is_reached ? found.label : no_cluster;
    if (distances.empty()) return is_reached;
    distances(row, place) = static_cast<T>(std::sqrt(found.key) / distance_scale);
    return is_reached && is_finite(distances(row, place));
  }
};

}  // namespace paraxis::detail
