#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "paraxis/kmeans/lloyd.hpp"
#include "paraxis/kmeans/moving_average.hpp"
#include "paraxis/kmeans/seeding.hpp"
#include "paraxis/primitives/blas/column_tasks.hpp"

// One start of each method, from its seeds to its exact labels.
namespace paraxis::detail {

template <class T, class K>
clustering_size size_of_job(const cluster_parts<T, K>& rows, const kmeans_options& options) {
  return {rows.all_rows(), rows.table().cols(), options.clusters};
}

/// On the host.
template <class T>
buffer<T> given_centroids(const kmeans_options& options, index_t cols) {
  const matrix_ref<const double> given = ref_of(options.initial_centroids.values());
  require(given.cols == cols, "the starting centroids have ", given.cols, " columns, but the table has ",
          cols);
  buffer<T> centroids = host_buffer<T>(given.rows, cols);
  bool are_finite = true;
  for (index_t row = 0; row < given.rows; ++row) {
    double length = 1;
    if (options.centroid == centroid_kind::spherical)
      length = size_of_entries(serial_team{}, cols, [&](index_t col) { return given(row, col); }).norm;
    require(length > 0, "starting centroid ", row, " (counting from 0) is all zeros, and has no direction");
    const double* values = &given(row, 0);
    std::transform(values, values + cols, &centroids.ref()(row, 0), [&](double value) {
      const auto rounded = static_cast<T>(length == 1 ? value : value / length);
      are_finite &= is_finite(rounded);
      return rounded;
    });
  }
  if (!are_finite) require_finite_centroids(centroids.cref(), "the starting centroids");
  return centroids;
}

template <class T, class K>
void seed_start(const cluster_parts<T, K>& rows, const kmeans_options& options, kmeans_init init,
                std::uint64_t stream, const matrix_ref<T>& seeds) {
  if (options.initial_centroids) {
    rows.k().copy(given_centroids<T>(options, seeds.cols).cref(), seeds);
    return rows.k().finish();
  }
  if (const std::optional<index_t> distinct =
          choose_seeds(rows, init, stream, seeds, {options.progress, "seeding"}))
    throw too_few_distinct_rows(options.clusters, *distinct);
  broadcast(rows.k(), rows.ranks(), seeds);
}

template <class T, class K>
lloyd_outcome run_lloyd_start(const cluster_parts<T, K>& rows, const kmeans_options& options,
                              std::uint64_t stream, lloyd<T, K>& iteration) {
  seed_start(rows, options, options.init, substream(stream, 0), iteration.centroids());
  return iteration.run({options.progress, "steps"});
}

/// About how many rows are so far or heavy that they deserve centroids of their own. Random seeds miss such
/// rows, and halving a cluster hardly isolates them.
template <class T, class K>
index_t count_outliers(const cluster_parts<T, K>& rows, const lloyd_outcome& outcome, index_t clusters) {
  const double least = outcome.inertia * std::max(0.125 / static_cast<double>(clusters),
                                                  16 / static_cast<double>(rows.all_rows()));
  std::vector<double> found(2);  // Their number, and their inertia.
  for (const double inertia : outcome.worst_rows) {
    if (inertia > least) found = {found[0] + 1, found[1] + inertia};
  }
  found = rows.ranks().sum(std::move(found));
  return found[1] > 0.005 * outcome.inertia ? static_cast<index_t>(found[0]) : 0;
}

/// The passes run again, from where they ended, for as long as outliers or missed relocations promise much.
template <class T, class K>
lloyd_outcome run_averaging_start(const cluster_parts<T, K>& rows, const kmeans_options& options,
                                  std::uint64_t stream, lloyd<T, K>& iteration) {
  constexpr index_t most_repeats = 4;
  const clustering_size size = size_of_job(rows, options);
  const averaging_schedule schedule = schedule_for(options, size, rows.ranks().all(rows.is_kept()));
  const kmeans_init init = init_for_moving_averages(options, size);
  const matrix_ref<T> centroids = iteration.centroids();
  moving_average<T, K> average(rows, centroids, options.centroid, schedule);
  const stage steps(options.progress, "steps");
  const auto run = [&](index_t number, index_t first_relocation) {
    average.run(substream(stream, number), first_relocation, steps);
    lloyd_outcome outcome = iteration.finish(steps);
    outcome.status.steps = schedule.passes;
    outcome.is_meant_to_rest = false;
    return outcome;
  };

  seed_start(rows, options, init, substream(stream, 0), centroids);
  // Given centroids keep their numbers, and a seed that was drawn for its distance may wait a pass for its
  // row.
  if (options.initial_centroids || options.clusters == 1) return run(1, schedule.steps());
  lloyd_outcome best = run(1, init == kmeans_init::random ? 0 : schedule.batches - 1);

  for (index_t round = 1; round <= most_repeats; ++round) {
    const index_t outliers = count_outliers(rows, best, options.clusters);
    const std::uint64_t halving = substream(stream, 2 * round);
    if (outliers == 0 && rows.ranks().all(average.gain_left(halving) <= worthwhile_share * best.inertia))
      break;
    const buffer<T> before = packed_copy(rows.k(), centroids.read_only());
    iteration.move_to_worst_rows(average.least_useful(outliers, halving));
    lloyd_outcome outcome = run(2 * round + 1, schedule.batches - 1);
    if (outcome.inertia >= best.inertia) {
      iteration.return_to(before.cref());
      break;
    }
    const bool was_worthwhile = outcome.inertia < (1 - worthwhile_share) * best.inertia;
    best = std::move(outcome);
    if (!was_worthwhile) break;
  }
  return best;
}

}  // namespace paraxis::detail
