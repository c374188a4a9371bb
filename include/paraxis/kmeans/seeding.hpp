#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <unordered_set>
#include <vector>

#include "paraxis/core/random.hpp"
#include "paraxis/kmeans/d2_sampler.hpp"
#include "paraxis/kmeans/options.hpp"

// Each function fills `seeds`, resident and packed, with rows of positive weight.
namespace paraxis::detail {

/// Rows of equal values may be drawn together. The clusters that this leaves empty are restarted.
template <class T, class K>
void seed_at_random(const cluster_parts<T, K>& rows, std::uint64_t stream, const matrix_ref<T>& seeds,
                    const stage& stage) {
  constexpr int most_rounds = 16;
  const K& k = rows.k();
  d2_sampler sampler(rows, 0, stage);
  std::vector<index_t> open(seeds.rows);
  std::iota(open.begin(), open.end(), 0);
  std::vector<index_t> numbers;
  std::unordered_set<index_t> taken;
  for (int round = 0; round < most_rounds && !open.empty(); ++round) {
    // Later rounds draw spares, since each may take a pass over the table.
    const index_t draws = std::min(2 * std::ssize(open) + 8, seeds.rows);
    const buffer<T> drawn = k.template allocate<T>(draws, seeds.cols);
    sampler.draw(substream(stream, round), drawn.ref(), &numbers);
    if (round == 0) {
      k.copy(drawn.cref(), seeds);
      std::erase_if(open, [&](index_t place) { return taken.insert(numbers[place]).second; });
    }
    for (index_t draw = 0; round > 0 && draw < draws && !open.empty(); ++draw) {
      if (!taken.insert(numbers[draw]).second) continue;
      k.copy(drawn.cref().middle_rows(draw, 1), seeds.middle_rows(open.back(), 1));
      open.pop_back();
    }
  }
}

/// Greedy k-means++, in one pass a seed. Returns how many seeds differ, which is all of them unless the table
/// has no more distinct rows.
template <class T, class K>
index_t seed_greedily(const cluster_parts<T, K>& rows, std::uint64_t stream, const matrix_ref<T>& seeds,
                      const stage& stage) {
  const K& k = rows.k();
  const index_t trials = seed_trials<T>::usual_for(seeds.rows);
  d2_sampler sampler(rows, trials, stage);
  const buffer<T> points = k.template allocate<T>(1 + trials, seeds.cols);
  const buffer<double> mass_left = filled_vector(k, seeds.rows, 0.0);
  const auto distinct_among = [&](index_t chosen) {
    const std::vector<double> left = fetch(k, mass_left);
    return std::find(left.begin(), left.begin() + chosen - 1, 0.0) - left.begin() + 1;
  };

  sampler.draw(substream(stream, 0), points.ref().middle_rows(0, 1));
  sampler.keep_best(points.ref().middle_rows(0, 1), seeds.middle_rows(0, 0), mass_left.data());
  for (index_t seed = 1; seed < seeds.rows; ++seed) {
    rows.report_step(stage, seed, seeds.rows);
    constexpr index_t seeds_between_checks = 64;
    if (seed % seeds_between_checks == 0 && distinct_among(seed) < seed) return distinct_among(seed);
    sampler.draw(substream(stream, seed), points.ref().middle_rows(1, trials));
    sampler.keep_best(points.ref(), seeds.middle_rows(0, seed), mass_left.data() + seed);
  }
  return distinct_among(seeds.rows);
}

/// k-means|| (Bahmani and others, 2012): each round draws k candidates at once, and each candidate then
/// stands for the rows nearest to it. Returns as `seed_greedily` does.
template <class T, class K>
index_t seed_scalably(const cluster_parts<T, K>& rows, std::uint64_t stream, const matrix_ref<T>& seeds,
                      const stage& stage) {
  constexpr index_t rounds = 6;
  const K& k = rows.k();
  const index_t batch = seeds.rows;
  const buffer<T> candidates = k.template allocate<T>(rounds * batch, seeds.cols);
  d2_sampler sampler(rows, 0, stage);
  for (index_t round = 0; round < rounds; ++round) {
    rows.report_step(stage, round, rounds);
    sampler.draw(substream(stream, round), candidates.ref().middle_rows(round * batch, batch));
    // Once every row is a candidate, the rest can only be repeats, which no row takes as its owner.
    if (sampler.add_points(candidates.cref().middle_rows(0, (round + 1) * batch)) == 0)
      sampler.go_by_weights();
  }

  const buffer<double> weights = sampler.weigh_points();
  const cluster_parts summary(k, rows.table().with_rows(candidates.cref(), weights.data()));
  if (seed_greedily(summary, substream(stream, rounds), seeds, stage) == seeds.rows) return seeds.rows;
  return seed_greedily(rows, stream, seeds, stage);  // A few far rows took nearly every draw.
}

/// Returns how many distinct rows the table has, where that proves to be fewer than the seeds.
template <class T, class K>
std::optional<index_t> choose_seeds(const cluster_parts<T, K>& rows, kmeans_init init, std::uint64_t stream,
                                    const matrix_ref<T>& seeds, const stage& stage) {
  if (init == kmeans_init::random) {
    seed_at_random(rows, stream, seeds, stage);
    return std::nullopt;
  }
  const bool is_large = seeds.rows > rows.most_greedy_seeds() && rows.all_rows() >= 32 * seeds.rows;
  const index_t distinct = init == kmeans_init::scalable || (init == kmeans_init::automatic && is_large)
                               ? seed_scalably(rows, stream, seeds, stage)
                               : seed_greedily(rows, stream, seeds, stage);
  return distinct < seeds.rows ? std::make_optional(distinct) : std::nullopt;
}

}  // namespace paraxis::detail
