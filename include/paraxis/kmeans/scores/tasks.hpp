#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/random.hpp"
#include "paraxis/kmeans/cluster_table.hpp"

// The small parts of the scores that judge a clustering.
namespace paraxis::detail {

/// A value in double, shifted and scaled so that squared distances are safe. No score depends on either.
template <class T>
PARAXIS_HOST_DEVICE double position_of(const cluster_table<T>& table, index_t row, index_t col) {
  return table.summand(table(row, col), col) * table.distance_scale();
}

/// Each chunk's largest label. A negative one counts as larger than any `int`.
struct find_largest_label {
  row_chunks chunks;
  const int* labels;
  index_t* largest;

  [[nodiscard]] constexpr index_t length() const { return chunks.length; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t chunk, const Team& team) const {
    index_t most = 0;
    for (const index_t i : share(team, chunks.size(chunk)))
      most = std::max<index_t>(most, static_cast<unsigned>(labels[chunks.first(chunk) + i]));
    most = team_max(team, most);
    if (team.rank() == 0) largest[chunk] = most;
  }
};

/// Each row's distance to its cluster's mean, and its square. Means rounded to float would not do far from 0.
template <class T>
struct measure_from_means {
  cluster_table<T> table;
  const int* labels;
  matrix_ref<const double> means;
  matrix_ref<double> out;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t /*col*/) const {
    const index_t cols = table.weight(row) > 0 ? table.cols() : 0;
    double square = 0;
    for (index_t col = 0; col < cols; ++col) {
      const double gap = position_of(table, row, col) - means(labels[row], col);
      square += gap * gap;
    }
    out(row, 0) = std::sqrt(square);
    out(row, 1) = square;
  }
};

/// For each cluster from `first` on, the largest ratio of its and another's radii to their distance.
struct find_worst_overlap {
  matrix_ref<const double> distances;  ///< From every cluster to each of these.
  index_t first;
  const double* radii;
  double* worst;

  PARAXIS_HOST_DEVICE void operator()(index_t point, index_t /*col*/) const {
    const index_t cluster = first + point;
    double largest = 0;
    for (index_t other = 0; other < distances.rows; ++other) {
      if (other == cluster) continue;
      const double apart = distances(other, point);
      largest = std::max(largest, apart > 0 ? (radii[cluster] + radii[other]) / apart
                                            : std::numeric_limits<double>::infinity());
    }
    worst[cluster] = largest;
  }
};

/// The rows that a silhouette is taken on.
struct drawn_rows {
  index_t* rows = nullptr;  ///< Where they are in the table.
  int* labels = nullptr;
  double* weights = nullptr;  ///< Their own, over their probabilities of being drawn.
};

/// Draws each row of a chunk with a probability of its weight times its cluster's rate.
struct draw_by_cluster {
  row_chunks chunks;
  const double* weights;
  const int* labels;
  const double* rates;
  std::uint64_t stream;
  /// Gets each chunk's count while `drawn` is empty. After that it says where the chunk's rows go.
  index_t* places;
  drawn_rows drawn{};

  PARAXIS_HOST_DEVICE void operator()(index_t chunk, index_t /*col*/) const {
    const bool only_counts = drawn.rows == nullptr;
    index_t place = only_counts ? 0 : places[chunk];
    for (index_t row = chunks.first(chunk), end = row + chunks.size(chunk); row < end; ++row) {
      const double weight = weights != nullptr ? weights[row] : 1;
      const double chance = weight > 0 ? std::min(weight * rates[labels[row]], 1.0) : 0;
      if (unit_uniform(stream, row) >= chance) continue;
      if (!only_counts) {
        drawn.rows[place] = row;
        drawn.labels[place] = labels[row];
        drawn.weights[place] = weight / chance;
      }
      ++place;
    }
    if (only_counts) places[chunk] = place;
  }
};

/// Its grid is the transpose of `out`, so that neighbouring threads write neighbouring values.
template <class T>
struct gather_positions {
  cluster_table<T> table;
  const index_t* rows;
  matrix_ref<double> out;

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t place) const {
    out(place, col) = position_of(table, rows[place], col);
  }
};

/// The silhouette of each drawn row from `first` on.
struct take_silhouettes {
  /// By cluster: the weighted distances to each of these, and then the weight.
  matrix_ref<const double> sums;
  index_t first;
  drawn_rows drawn;
  const double* table_weights;
  double unit_weight;  ///< What a weight of 1 has been scaled to.
  double* silhouettes;

  PARAXIS_HOST_DEVICE void operator()(index_t point, index_t /*col*/) const {
    constexpr double none = std::numeric_limits<double>::infinity();
    const index_t place = first + point;
    const index_t own = drawn.labels[place];
    double outside = none;
    for (index_t cluster = 0; cluster < sums.rows; ++cluster) {
      const double weight = sums(cluster, sums.cols - 1);
      if (cluster != own && weight > 0) outside = std::min(outside, sums(cluster, point) / weight);
    }

    // A row is not its own neighbour, but the copies that its weight stands for are.
    const double copies =
        table_weights != nullptr ? std::max(table_weights[drawn.rows[place]] - unit_weight, 0.0) : 0;
    const double neighbours = sums(own, sums.cols - 1) - drawn.weights[place] + copies;
    const double inside = neighbours > 0 ? sums(own, point) / neighbours : none;
    const double larger = std::max(inside, outside);
    silhouettes[place] = larger > 0 && larger < none ? (outside - inside) / larger : 0;
  }
};

}  // namespace paraxis::detail
