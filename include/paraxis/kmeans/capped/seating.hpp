#pragma once

#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "paraxis/backend/common/rank_group.hpp"
#include "paraxis/kmeans/capped/tasks.hpp"

namespace paraxis::detail {

/// Hands out the clusters' free places, first come, first served, on the host. There are enough for all rows.
template <class T>
class seating {
 public:
  /// `centroids` is a table of them.
  seating(const cluster_table<T>& centroids, std::vector<index_t> room)
      : centroids_(centroids), room_(std::move(room)), overflows_(room_.size(), no_cluster) {}

  /// Collective: the ranks run `work()` one after another.
  template <class Work>
  void in_turn(const rank_group& ranks, Work work) {
    for (int turn = 0; turn < ranks.size(); ++turn) {
      if (turn == ranks.rank()) work();
      room_ = ranks.all_gather(turn == ranks.rank() ? std::move(room_) : std::vector<index_t>());
    }
  }

  /// Takes a place in this cluster, if there is one.
  [[nodiscard]] bool take(index_t cluster) {
    if (room_[cluster] == 0) return false;
    --room_[cluster];
    return true;
  }

  /// Takes a place in the cheapest listed cluster that has one, or else near the cheapest of all. A row with
  /// no finite cost gets `no_cluster`.
  [[nodiscard]] int take_best(std::span<const candidate> list) {
    candidate best{std::numeric_limits<double>::max(), no_cluster};
    candidate best_free = best;
    for (const candidate& listed : list) {
      if (listed.cluster == no_cluster || !is_finite(listed.cost)) continue;
      if (listed.cost < best.cost) best = listed;
      if (listed.cost < best_free.cost && room_[listed.cluster] > 0) best_free = listed;
    }
    if (best.cluster == no_cluster) return no_cluster;
    const index_t cluster = best_free.cluster != no_cluster ? best_free.cluster : overflow_of(best.cluster);
    --room_[cluster];
    return static_cast<int>(cluster);
  }

 private:
  /// The cluster with room whose centroid is nearest to a full one's.
  index_t overflow_of(index_t full) {
    index_t& known = overflows_[full];
    if (known != no_cluster && room_[known] > 0) return known;
    known = no_cluster;
    double least = 0;
    for (index_t cluster = 0; cluster < std::ssize(room_); ++cluster) {
      if (room_[cluster] == 0) continue;
      const double square = centroids_.squared_distance(cluster, &centroids_.values.wide()(full, 0));
      if (known != no_cluster && square >= least) continue;
      known = cluster;
      least = square;
    }
    return known;
  }

  cluster_table<T> centroids_;
  std::vector<index_t> room_;
  std::vector<index_t> overflows_;
};

}  // namespace paraxis::detail
