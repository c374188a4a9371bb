#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <unordered_set>
#include <vector>

#include "paraxis/algorithms/kmeans_options.hpp"
#include "paraxis/core/random.hpp"
#include "paraxis/primitives/cluster_rows.hpp"
#include "paraxis/tasks/seeding.hpp"

// Each function fills `seeds`, resident and packed, with rows of positive weight.
namespace paraxis::detail {

inline constexpr double beyond_any_distance = std::numeric_limits<double>::max();

template <class K>
buffer<double> chunk_masses(const K& k, index_t rows, const row_masses& mass) {
  const row_chunks chunks(rows);
  buffer<double> totals = k.template allocate<double>(chunks.count(), 1);
  k.for_items(chunks.count(), weigh_chunks{chunks, mass, totals.data()});
  return totals;
}

/// Rows of equal values may be drawn together. The clusters that this leaves empty are restarted.
template <class T, cluster_kernels<T> K>
void seed_at_random(const K& k, const cluster_table<T>& table, std::uint64_t stream,
                    const matrix_ref<T>& seeds) {
  constexpr int most_rounds = 16;
  const row_masses mass{table.weights};
  const buffer<double> masses = chunk_masses(k, table.rows(), mass);
  const buffer<T> drawn = k.template allocate<T>(seeds.rows, seeds.cols);
  const buffer<index_t> numbers = k.template allocate<index_t>(seeds.rows, 1);
  std::unordered_set<index_t> taken;
  for (int round = 0; round < most_rounds && std::ssize(taken) < seeds.rows; ++round) {
    k.for_items(seeds.rows, draw_rows<T>{table, mass, masses.data(), substream(stream, round), drawn.ref(),
                                         numbers.data()});
    if (round == 0) k.copy(drawn.cref(), seeds);
    const std::vector<index_t> rows = fetch(k, numbers);
    for (index_t draw = 0; draw < seeds.rows && std::ssize(taken) < seeds.rows; ++draw) {
      const index_t place = std::ssize(taken);
      if (taken.insert(rows[draw]).second && (round > 0 || place != draw))
        k.copy(drawn.cref().middle_rows(draw, 1), seeds.middle_rows(place, 1));
    }
  }
}

/// Greedy k-means++, in one pass a seed. Returns how many seeds differ, which is all of them unless the table
/// has no more distinct rows.
template <class T, cluster_kernels<T> K>
index_t seed_greedily(const K& k, const cluster_table<T>& table, std::uint64_t stream,
                      const matrix_ref<T>& seeds, const stage& stage) {
  const row_chunks chunks(table.rows());
  const index_t trials = std::min(2 + static_cast<index_t>(std::log(seeds.rows)), seed_trials<T>::most);
  const buffer<T> points = k.template allocate<T>(1 + trials, seeds.cols);
  const buffer<double> masses = k.template allocate<double>(1 + trials, chunks.count());
  const buffer<double> scratch = k.template allocate<double>(trials, chunks.length);
  const buffer<double> nearest = filled_vector(k, table.rows(), beyond_any_distance);
  const buffer<double> mass_left = filled_vector(k, seeds.rows, 0.0);
  const auto keep_best = [&](index_t seed, index_t count) {
    const matrix_ref<T> tried = points.ref().middle_rows(0, count);
    k.try_seeds(table, seed_trials<T>{tried, nearest.data(), masses.ref()});
    k.for_items(1, keep_best_trial<T>{tried, masses.ref(), &seeds(seed, 0), mass_left.data() + seed});
  };
  const auto distinct_among = [&](index_t chosen) {
    const std::vector<double> left = fetch(k, mass_left);
    return std::find(left.begin(), left.begin() + chosen - 1, 0.0) - left.begin() + 1;
  };

  k.for_items(chunks.count(), weigh_chunks{chunks, {table.weights}, masses.data()});
  k.for_items(1, draw_rows<T>{table, {table.weights}, masses.data(), substream(stream, 0), points.ref()});
  keep_best(0, 1);
  for (index_t seed = 1; seed < seeds.rows; ++seed) {
    stage.report(seed, seeds.rows);
    constexpr index_t seeds_between_checks = 64;
    if (seed % seeds_between_checks == 0 && distinct_among(seed) < seed) return distinct_among(seed);
    k.for_items(trials, draw_rows<T>{table,
                                     {table.weights, nearest.data()},
                                     masses.data(),
                                     substream(stream, seed),
                                     points.ref().middle_rows(1, trials),
                                     nullptr,
                                     points.data(),
                                     scratch.ref()});
    keep_best(seed, 1 + trials);
  }
  return distinct_among(seeds.rows);
}

/// k-means|| (Bahmani and others, 2012): each round draws k candidates at once, and each candidate then
/// stands for the rows nearest to it. Returns as `seed_greedily` does.
template <class T, cluster_kernels<T> K>
index_t seed_scalably(const K& k, const cluster_table<T>& table, std::uint64_t stream,
                      const matrix_ref<T>& seeds, const stage& stage) {
  constexpr index_t rounds = 6;
  const index_t batch = seeds.rows;
  const buffer<T> candidates = k.template allocate<T>(rounds * batch, seeds.cols);
  const buffer<double> nearest = filled_vector(k, table.rows(), beyond_any_distance);
  const buffer<int> owners = filled_vector(k, table.rows(), no_cluster);
  const buffer<double> distances = k.template allocate<double>(table.rows(), 1);
  const buffer<int> labels = k.template allocate<int>(table.rows(), 1);
  auto search = k.search_nearest(table, batch, false);
  for (index_t round = 0; round < rounds; ++round) {
    stage.report(round, rounds);
    row_masses mass{table.weights, round > 0 ? nearest.data() : nullptr};
    buffer<double> masses = chunk_masses(k, table.rows(), mass);
    const std::vector<double> totals = fetch(k, masses);
    // Once every row is a candidate, the rest can only be repeats, which no row takes as its owner.
    if (*std::max_element(totals.begin(), totals.end()) == 0) {
      mass.nearest = nullptr;
      masses = chunk_masses(k, table.rows(), mass);
    }
    const matrix_ref<T> drawn = candidates.ref().middle_rows(round * batch, batch);
    k.for_items(batch, draw_rows<T>{table, mass, masses.data(), substream(stream, round), drawn});
    search.run({drawn, labels.data()}, {});
    k.measure_rows(table, drawn.read_only(), labels.data(), distances.data());
    k.for_entries(table.rows(), 1,
                  adopt_nearer{distances.data(), labels.data(), static_cast<int>(round * batch),
                               nearest.data(), owners.data()});
  }

  const buffer<double> sums = k.template allocate<double>(candidates.rows(), 2);
  k.sum_clusters(table.block(0, 0, table.rows(), 1), owners.data(), sums.ref());
  const buffer<double> weights = packed_copy(k, sums.cref().middle_cols(1, 1));
  const cluster_table<T> summary{candidates.cref(), weights.data(), nullptr,
                                 table.centre,      table.base,     table.scale};
  if (seed_greedily(k, summary, substream(stream, rounds), seeds, stage) == seeds.rows) return seeds.rows;
  return seed_greedily(k, table, stream, seeds, stage);  // A few far rows took nearly every draw.
}

/// Returns how many distinct rows the table has, where that proves to be fewer than the seeds.
template <class T, cluster_kernels<T> K>
std::optional<index_t> choose_seeds(const K& k, const cluster_table<T>& table, kmeans_init init,
                                    std::uint64_t stream, const matrix_ref<T>& seeds, const stage& stage) {
  if (init == kmeans_init::random) {
    seed_at_random(k, table, stream, seeds);
    return std::nullopt;
  }
  const bool is_large = seeds.rows >= 256 && table.rows() >= 32 * seeds.rows;
  const index_t distinct = init == kmeans_init::scalable || (init == kmeans_init::automatic && is_large)
                               ? seed_scalably(k, table, stream, seeds, stage)
                               : seed_greedily(k, table, stream, seeds, stage);
  return distinct < seeds.rows ? std::make_optional(distinct) : std::nullopt;
}

}  // namespace paraxis::detail
