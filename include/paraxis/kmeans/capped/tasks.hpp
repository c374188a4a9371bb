#pragma once

#include <algorithm>
#include <limits>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/partition.hpp"
#include "paraxis/kmeans/cluster_table.hpp"

// The passes over the rows' shortlists. A row's cost in a cluster is its weight times its squared distance.
namespace paraxis::detail {

/// Each row's few candidate clusters, no two the same, and its squared distances to their centroids.
struct candidate_lists {
  matrix_ref<int> clusters;
  matrix_ref<double> squares;
  const double* weights;  ///< Null if every row counts once.

  [[nodiscard]] constexpr double weight(index_t row) const { return weights != nullptr ? weights[row] : 1; }
};

/// Puts a given cluster on each row's list, in place of the last, unless it is there.
struct keep_listed {
  matrix_ref<int> clusters;
  const int* kept;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t /*col*/) const {
    bool is_missing = kept[row] != no_cluster;
    for (index_t place = 0; place < clusters.cols; ++place)
      is_missing = is_missing && clusters(row, place) != kept[row];
    if (is_missing) clusters(row, clusters.cols - 1) = kept[row];
  }
};

/// Each row takes the cluster of least cost plus price, and a row of weight 0 none. An item is a segment of
/// the rows, which counts its own labels.
struct choose_cheapest {
  candidate_lists lists;
  const double* prices;
  partition segments;
  int* labels;
  double* margins;  ///< Gets how much more each row's second choice would cost it.
  matrix_ref<int> counts;

  [[nodiscard]] constexpr index_t length() const { return segments.piece * lists.clusters.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t segment, const Team& team) const {
    for (const index_t cluster : share(team, counts.cols)) counts(segment, cluster) = 0;
    team.sync();
    for (const index_t i : share(team, segments.size(segment))) {
      const index_t row = segments.first(segment) + i;
      labels[row] = lists.weight(row) > 0 ? choose(row) : no_cluster;
      if (labels[row] != no_cluster) team_increment(team, counts(segment, labels[row]));
    }
  }

  [[nodiscard]] PARAXIS_HOST_DEVICE int choose(index_t row) const {
    const double weight = lists.weight(row);
    double best = std::numeric_limits<double>::max();
    double second = best;
    index_t chosen = 0;
    for (index_t place = 0; place < lists.clusters.cols; ++place) {
      const double total = weight * lists.squares(row, place) + prices[lists.clusters(row, place)];
      chosen += (place - chosen) * static_cast<index_t>(total < best);  // A branch would be mispredicted.
      second = std::min(second, std::max(best, total));
      best = std::min(best, total);
    }
    margins[row] = second - best;
    return lists.clusters(row, chosen);
  }
};

/// Adds up each cluster's counts over the segments.
struct add_counts {
  matrix_ref<const int> counts;
  index_t* sizes;

  PARAXIS_HOST_DEVICE void operator()(index_t cluster, index_t /*col*/) const {
    index_t size = 0;
    for (index_t segment = 0; segment < counts.rows; ++segment) size += counts(segment, cluster);
    sizes[cluster] = size;
  }
};

struct candidate {
  double cost;
  index_t cluster;
};

/// Copies the lists of the rows that were picked. A row of weight 0 gets its squared distances for costs.
struct gather_candidates {
  candidate_lists lists;
  const index_t* picks;
  matrix_ref<candidate> gathered;

  PARAXIS_HOST_DEVICE void operator()(index_t pick, index_t place) const {
    const index_t row = picks[pick];
    const double weight = lists.weight(row);
    gathered(pick, place) = {(weight > 0 ? weight : 1) * lists.squares(row, place),
                             lists.clusters(row, place)};
  }
};

}  // namespace paraxis::detail
