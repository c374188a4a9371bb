#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "paraxis/kmeans/averaging_tasks.hpp"

// The parts of a round of relocation.
namespace paraxis::detail {

/// A random half of the centroids may leave in a round, and the others may inherit their rows. So two
/// centroids that share a group of rows never both leave it.
struct centroid_halves {
  index_t clusters;
  std::uint64_t stream;

  [[nodiscard]] constexpr index_t leavers() const { return clusters / 2; }

  /// The leavers have the first places: one from each pair of neighbouring numbers.
  [[nodiscard]] constexpr index_t cluster_at(index_t place) const {
    const bool stays = place >= leavers();
    const index_t pair = stays ? place - leavers() : place;
    if (pair == leavers()) return clusters - 1;
    return 2 * pair + (((mix_bits(stream + pair) & 1U) != 0) == stays ? 1 : 0);
  }
};

template <class T>
struct arrange_halves {
  matrix_ref<const T> centroids;
  centroid_halves halves;
  matrix_ref<T> arranged;

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t place) const {
    arranged(place, col) = centroids(halves.cluster_at(place), col);
  }
};

/// Changes to the inertia of a batch.
struct cluster_price {
  static constexpr index_t no_heir = -1;

  double gain;   ///< From splitting the cluster.
  double cost;   ///< Of merging it with its heir, by Ward's formula. Infinite for a centroid that stays.
  index_t heir;  ///< None if it would hardly move.
};

template <class T>
struct price_clusters {
  averages_ref<T> state;
  centroid_halves halves;
  const int* nearest;  ///< For each leaver, among those that stay.
  cluster_price* prices;

  [[nodiscard]] constexpr index_t length() const { return state.centroids.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t place, const Team& team) const {
    const index_t cluster = halves.cluster_at(place);
    const double weight = state.histories[cluster].usual_weight(state.batches);
    cluster_price price{weight * state.histories[cluster].squared_axis, std::numeric_limits<double>::max(),
                        cluster_price::no_heir};
    if (place < halves.leavers() && nearest[place] != no_cluster) {
      const index_t heir = halves.cluster_at(halves.leavers() + nearest[place]);
      const double theirs = state.histories[heir].usual_weight(state.batches);
      double gap = 0;
      for (const index_t col : share(team, length()))
        gap += state.frame.squared_gap(state.centroids(cluster, col), state.centroids(heir, col));
      gap = team_sum(team, gap);
      price.cost = weight > 0 ? gap * theirs * (weight / (weight + theirs)) : 0;
      if (weight > theirs / 10) price.heir = heir;
    }
    if (team.rank() == 0) prices[cluster] = price;
  }
};

/// A centroid leaves its rows to an heir, and takes half of another cluster. No cluster is in two of these.
struct merge_and_split {
  index_t leaver;
  index_t heir;
  index_t split;
};

template <class T>
struct relocate_centroids {
  averages_ref<T> state;
  const merge_and_split* moves;
  std::uint64_t stream;

  [[nodiscard]] constexpr index_t length() const { return state.centroids.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    const merge_and_split move = moves[item];
    if (move.heir != cluster_price::no_heir) merge(move.leaver, move.heir, team);
    for (const index_t col : share(team, length())) {
      const double middle = state.centroids(move.split, col);
      double offset = state.axes(move.split, col) / state.frame.scale;
      if (state.frame.sums_logs) offset = std::clamp(offset, -middle / 2, middle / 2);
      state.centroids(move.leaver, col) = static_cast<T>(middle + offset);
      state.centroids(move.split, col) = static_cast<T>(middle - offset);
      state.axes(move.leaver, col) = state.random_axis(stream, move.leaver, col);
      state.axes(move.split, col) = state.random_axis(stream, move.split, col);
    }
    if (team.rank() != 0) return;
    const cluster_history whole = state.histories[move.split];
    state.histories[move.split] =
        state.histories[move.leaver] = {whole.weight / 2, whole.tracked_weight / 2, {whole.peak.weight / 2}};
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void merge(index_t leaver, index_t heir, const Team& team) const {
    const cluster_history left = state.histories[leaver];
    cluster_history& joint = state.histories[heir];
    const double weight = left.usual_weight(state.batches);
    const double part = weight / (weight + joint.usual_weight(state.batches));
    for (const index_t col : share(team, length())) {
      const double from = state.centroids(heir, col);
      state.centroids(heir, col) = static_cast<T>(from + part * (state.centroids(leaver, col) - from));
    }
    team.sync();
    if (team.rank() != 0) return;
    joint = {joint.weight + left.weight,
             joint.tracked_weight + left.tracked_weight,
             {joint.peak.weight + left.peak.weight},
             joint.squared_axis};
  }
};

}  // namespace paraxis::detail
