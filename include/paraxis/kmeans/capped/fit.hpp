#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/kmeans/capped/steps.hpp"

// k-means with a cap on the clusters' sizes (Bradley, Bennett and Demiriz, 2000), from an uncapped fit.
namespace paraxis::detail {

inline void require_room_for(index_t rows, index_t clusters, const optional_count& max_cluster_size) {
  const index_t needed = ceil_div(rows, clusters);
  const index_t cap = max_cluster_size.value_or(needed);
  require(cap >= needed, "a cap of ", cap, " on cluster size cannot hold ", rows, " rows with k = ", clusters,
          "; it must be at least ", needed);
}

struct relocation {
  index_t spare;    ///< The centroid that moves,
  index_t crowded;  ///< and the one that it joins.
};

/// Steps cannot carry a centroid from a group that has one to spare to a distant group that overflows. That
/// shows as a price far above the mean cost. The smallest clusters that are cheap to remove are tried in
/// turn.
inline std::optional<relocation> propose_relocation(const capped_outcome& outcome, index_t cap,
                                                    index_t turn) {
  const index_t clusters = std::ssize(outcome.prices);
  const index_t crowded = std::ranges::max_element(outcome.prices) - outcome.prices.begin();
  const double most_gain = outcome.prices[crowded] * static_cast<double>(cap);
  if (most_gain <= outcome.inertia * std::max(2 / static_cast<double>(clusters), 0.05)) return std::nullopt;
  std::vector<index_t> spare;
  for (index_t cluster = 0; cluster < clusters; ++cluster) {
    if (outcome.removal_costs[cluster] < most_gain / 2) spare.push_back(cluster);
  }
  if (turn >= std::ssize(spare)) return std::nullopt;
  std::ranges::stable_sort(spare, {}, [&](index_t cluster) {
    return std::pair(outcome.sizes[cluster], outcome.removal_costs[cluster]);
  });
  return relocation{spare[turn], crowded};
}

/// Moves the resident `centroids` of an uncapped fit, which gave this rank these `labels`, and had this
/// inertia.
template <class T, cluster_kernels<T> K>
capped_outcome fit_within_cap(const cluster_parts<T, K>& rows, const kmeans_options& options,
                              const matrix_ref<T>& centroids, const matrix_ref<const int>& labels,
                              double inertia) {
  constexpr int most_trials = 8;
  constexpr int most_failures = 3;
  const K& k = rows.k();
  const index_t cap = options.max_cluster_size.value_or(rows.all_rows());
  capped_outcome best = capped_lloyd<T, K>(rows, options, cap, centroids, labels, inertia).run();
  for (int trial = 0, failures = 0; trial < most_trials && failures < most_failures && best.converged;
       ++trial) {
    const std::optional<relocation> move = propose_relocation(best, cap, failures);
    if (!move) break;
    const std::vector<T> kept = on_host(k, centroids.read_only());
    k.copy(centroids.read_only().middle_rows(move->crowded, 1), centroids.middle_rows(move->spare, 1));
    const auto own = packed_ref<const int>(best.labels.data(), rows.own_rows(), 1);
    capped_outcome next = capped_lloyd<T, K>(rows, options, cap, centroids, own, best.inertia).run();
    best.steps += next.steps;
    next.steps = best.steps;
    failures = next.inertia < 0.99 * best.inertia ? 0 : failures + 1;
    if (next.inertia < best.inertia) {
      best = std::move(next);
    } else {
      assign(k, kept, centroids);
    }
  }
  return best;
}

}  // namespace paraxis::detail
