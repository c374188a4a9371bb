#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/kmeans/relocation_tasks.hpp"
#include "paraxis/kmeans/rough_search.hpp"

// No step carries a centroid from where there are too many to where there are too few. Relocation does.
namespace paraxis::detail {

template <class T, cluster_kernels<T> K>
std::vector<cluster_price> price_relocations(const K& k, const averages_ref<T>& state, std::uint64_t stream,
                                             rough_search<T>& heirs) {
  const centroid_halves halves{state.centroids.rows, stream};
  const buffer<T> arranged = k.template allocate<T>(halves.clusters, state.centroids.cols);
  k.for_entries(arranged.cols(), arranged.rows(),
                arrange_halves<T>{state.centroids.read_only(), halves, arranged.ref()});
  const matrix_ref<const T> staying =
      arranged.cref().middle_rows(halves.leavers(), halves.clusters - halves.leavers());
  const buffer<int> nearest = k.template allocate<int>(halves.leavers(), 1);
  heirs.take_rows(k, state.frame.with_rows(arranged.cref().middle_rows(0, halves.leavers())), staying.rows);
  heirs.run({staying, nearest.data()});

  const buffer<cluster_price> prices = k.template allocate<cluster_price>(halves.clusters, 1);
  k.for_items(halves.clusters, price_clusters<T>{state, halves, nearest.data(), prices.data()});
  return fetch(k, prices);
}

/// About `count` clusters or a few more, from the least `key` up. A GPU waits for this, so a sample sets a
/// limit that spares sorting the rest.
template <class Key>
std::vector<index_t> least_by(const std::vector<cluster_price>& prices, index_t count, const Key& key) {
  constexpr index_t sample_size = 128;
  double limit = std::numeric_limits<double>::infinity();
  if (const index_t stride = std::ssize(prices) / sample_size; stride >= 2) {
    std::vector<double> sample(sample_size);
    for (index_t i = 0; i < sample_size; ++i) sample[i] = key(prices[i * stride]);
    const auto place = sample.begin() + std::min(count / stride + 4, sample_size - 1);
    std::ranges::nth_element(sample, place);
    limit = *place;
  }
  std::vector<std::pair<double, index_t>> within;
  for (index_t cluster = 0; cluster < std::ssize(prices); ++cluster) {
    if (key(prices[cluster]) <= limit) within.emplace_back(key(prices[cluster]), cluster);
  }
  std::ranges::sort(within);
  std::vector<index_t> clusters(within.size());
  std::ranges::transform(within, clusters.begin(), &std::pair<double, index_t>::second);
  return clusters;
}

inline std::vector<index_t> cheapest_to_merge(const std::vector<cluster_price>& prices, index_t count) {
  return least_by(prices, count, [](const cluster_price& price) { return price.cost; });
}

/// How many centroids a round may move, and how far it trusts a split's gain.
struct relocation_round {
  index_t most;
  double optimism;

  /// Moves that do not pay at once often do once the neighbours have settled, so early rounds risk some.
  static relocation_round with(double share_left, index_t clusters) {
    return {static_cast<index_t>(std::ceil(0.1 * share_left * static_cast<double>(clusters))),
            1 + 1.5 * share_left};
  }
};

/// Pairs the cheapest merges with the best splits, for as long as `optimism` times the gain exceeds the cost.
inline std::vector<merge_and_split> plan_relocations(const std::vector<cluster_price>& prices,
                                                     const relocation_round& round) {
  const auto most = round.most;
  const std::vector<index_t> splits =
      least_by(prices, most, [](const cluster_price& price) { return -price.gain; });
  std::vector<bool> is_taken(prices.size());
  const auto is_free = [&](index_t cluster) {
    return cluster == cluster_price::no_heir || !is_taken[cluster];
  };
  std::vector<merge_and_split> moves;
  auto split = splits.begin();
  for (const index_t leaver : cheapest_to_merge(prices, most)) {
    const index_t heir = prices[leaver].heir;
    if (!is_free(leaver) || !is_free(heir)) continue;
    is_taken[leaver] = true;
    if (heir != cluster_price::no_heir) is_taken[heir] = true;
    split = std::find_if(split, splits.end(), is_free);
    if (split == splits.end() || prices[leaver].cost >= round.optimism * prices[*split].gain) break;
    is_taken[*split] = true;
    moves.push_back({leaver, heir, *split});
    if (std::ssize(moves) == most) break;
  }
  return moves;
}

/// What plainly good relocations would still take off a batch's inertia. Some are left over where far rows
/// took up the rounds.
inline double missed_gain(const std::vector<cluster_price>& prices) {
  double gain = 0;
  for (const merge_and_split& move : plan_relocations(prices, {std::ssize(prices) / 2, 0.25}))
    gain += prices[move.split].gain - prices[move.leaver].cost;
  return gain;
}

}  // namespace paraxis::detail
