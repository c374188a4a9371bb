#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/kmeans/lloyd.hpp"
#include "paraxis/kmeans/moving_average.hpp"
#include "paraxis/kmeans/seeding.hpp"
#include "paraxis/primitives/blas/column_tasks.hpp"

// One start of each method, from its seeds to its exact labels.
namespace paraxis::detail {

template <class T, class K>
clustering_size size_of_job(const cluster_parts<T, K>& rows, const kmeans_options& options) {
  return {rows.positive_rows(), rows.table().cols(), options.clusters, rows.all_entries()};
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

/// About how many rows are far or heavy, each with over `share` of a cluster's inertia. Random seeds miss
/// such rows, and halving a cluster hardly isolates them. It is 0 if centroids of their own would gain
/// little.
inline index_t count_outliers(const rank_group& ranks, const clustering_size& size,
                              const lloyd_outcome& outcome, double share) {
  const double of_a_cluster = outcome.inertia / static_cast<double>(size.clusters);
  const double of_a_row = outcome.inertia / static_cast<double>(size.rows);
  // What the other rows lose with a centroid. Inertia falls as k^(-2/d), so the cheapest is worth about 1/d
  // of a cluster's. Rows within 16 times the mean are just the clusters' fringes.
  const double price = std::max(of_a_cluster / static_cast<double>(size.cols), 16 * of_a_row);
  std::vector<double> found(2);  // Their number, and the gain.
  for (const double inertia : outcome.worst_rows) {
    if (inertia > std::max(price, share * of_a_cluster)) found = {found[0] + 1, found[1] + inertia - price};
  }
  found = ranks.sum(std::move(found));
  return found[1] > worthwhile_share * outcome.inertia ? static_cast<index_t>(found[0]) : 0;
}

/// Whether seeds that are drawn by their distances are worth their cost. Small far groups count too.
inline bool has_outliers(const rank_group& ranks, const clustering_size& size, const lloyd_outcome& outcome) {
  return count_outliers(ranks, size, outcome, 0x1p-7) > 0;
}

/// Usually one round of passes from random seeds. More follow while outliers or missed relocations promise
/// much.
template <class T, class K>
class averaging_start {
 public:
  averaging_start(const cluster_parts<T, K>& rows, const kmeans_options& options, std::uint64_t stream,
                  lloyd<T, K>& iteration)
      : rows_(rows),
        options_(options),
        size_(size_of_job(rows, options)),
        schedule_(schedule_for(options, size_, rows.ranks().all(rows.is_kept()))),
        stream_(stream),
        iteration_(iteration),
        average_(rows, iteration.centroids(), options.centroid, schedule_) {}

  lloyd_outcome run() {
    constexpr index_t most_repeats = 4;
    const kmeans_init init = init_for_moving_averages(options_, size_);
    seed(init);
    // Given centroids keep their numbers.
    if (options_.initial_centroids || options_.clusters == 1) return run_passes(schedule_.steps());
    best_ = run_passes(init == kmeans_init::random ? 0 : end_of_first_pass());

    if (init != options_.init && has_outliers(rows_.ranks(), size_, best_)) {
      // In a single pass, light rows drag a centroid off a heavy one before that is met.
      schedule_.passes = std::max(schedule_.passes, std::min<index_t>(4, options_.max_iterations));
      if (!try_again([&] { seed(options_.init); })) return best_;
    }
    for (index_t repeat = 0; repeat < most_repeats; ++repeat) {
      const double before = best_.inertia;
      const index_t outliers = count_outliers(rows_.ranks(), size_, best_, 0x1p-3);
      const std::uint64_t halving = next_stream();
      if (outliers == 0 && average_.gain_left(halving) <= worthwhile_share * before) break;
      try_again([&] { iteration_.move_to_worst_rows(average_.least_useful(outliers, halving)); });
      if (best_.inertia >= (1 - worthwhile_share) * before) break;
    }
    return best_;
  }

 private:
  std::uint64_t next_stream() { return substream(stream_, streams_++); }

  void seed(kmeans_init init) { seed_start(rows_, options_, init, next_stream(), iteration_.centroids()); }

  /// A centroid that was put on a far row may wait so long to meet it.
  [[nodiscard]] index_t end_of_first_pass() const { return schedule_.batches - 1; }

  lloyd_outcome run_passes(index_t first_relocation) {
    const stage steps(options_.progress, "steps");
    average_.run(next_stream(), first_relocation, steps);
    lloyd_outcome outcome = iteration_.finish(steps);
    outcome.status.steps = schedule_.passes;
    return outcome;
  }

  /// Runs the passes after `change()` has moved some centroids. Returns whether that was better, and else
  /// undoes it.
  bool try_again(const auto& change) {
    const buffer<T> before = packed_copy(rows_.k(), iteration_.centroids().read_only());
    change();
    lloyd_outcome outcome = run_passes(end_of_first_pass());
    const bool is_better = outcome.inertia < best_.inertia;
    if (is_better) {
      best_ = std::move(outcome);
    } else {
      iteration_.return_to(before.cref());
    }
    return is_better;
  }

  const cluster_parts<T, K>& rows_;
  const kmeans_options& options_;
  clustering_size size_;
  averaging_schedule schedule_;
  std::uint64_t stream_;
  std::uint64_t streams_ = 0;
  lloyd<T, K>& iteration_;
  moving_average<T, K> average_;
  lloyd_outcome best_;
};

}  // namespace paraxis::detail
