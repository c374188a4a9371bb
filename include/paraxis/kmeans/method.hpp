#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "paraxis/kmeans/options.hpp"

// What the options leave open is decided here, from the job's size alone, so that all back ends decide alike.
namespace paraxis::detail {

struct clustering_size {
  index_t rows;  ///< Of positive weight.
  index_t cols;
  index_t clusters;
  std::optional<double> entries{};  ///< Of a sparse table.

  /// Of one pass. Comparing a score costs about as much as 16 columns of it. A sparse entry costs 4, and
  /// meets at least a vector of centroids.
  [[nodiscard]] double work() const {
    if (entries)
      return (4 * *entries + 16 * static_cast<double>(rows + cols)) * static_cast<double>(clusters + 16);
    return static_cast<double>(rows) * static_cast<double>(clusters) * static_cast<double>(cols + 16);
  }
  [[nodiscard]] double rows_in_a_cluster() const {
    return static_cast<double>(rows) / static_cast<double>(clusters);
  }
};

/// A thread with fewer rows of a pass than this mostly waits for the others.
inline constexpr index_t rows_worth_a_thread = 4096;

/// Few clusters gain the most from many starts, and so keep them for longer.
inline bool is_large(const clustering_size& size) {
  return size.work() >= 0x1p27 * std::max(64 / static_cast<double>(size.clusters), 1.0);
}

inline bool uses_moving_averages(const kmeans_options& options, const clustering_size& size) {
  if (options.method != kmeans_method::automatic) return options.method == kmeans_method::moving_average;
  if (options.passes || options.batch_size) return true;
  const bool must_rest = options.tol < kmeans_options{}.tol;
  return !options.initial_centroids && !must_rest && options.clusters > 1 && is_large(size);
}

inline index_t number_of_starts(const kmeans_options& options, const clustering_size& size) {
  if (options.initial_centroids || options.clusters == 1) return 1;
  return options.starts.value_or(uses_moving_averages(options, size) ? 1 : 10);
}

/// After its passes, a start of moving averages goes on only for a gain of this share of its inertia.
inline constexpr double worthwhile_share = 0.01;

/// Relocation makes up for random seeds, and D^2 seeds would cost more than all the passes. With hardly more
/// rows than clusters, the seeds decide too much.
inline kmeans_init init_for_moving_averages(const kmeans_options& options, const clustering_size& size) {
  const bool can_be_random = is_large(size) && size.rows_in_a_cluster() >= 3;
  return options.init == kmeans_init::automatic && can_be_random ? kmeans_init::random : options.init;
}

/// The steps of moving averages: a pass is `batches` of them.
struct averaging_schedule {
  index_t batches;
  index_t passes;
  double first_rate;

  [[nodiscard]] index_t steps() const { return passes * batches; }
  [[nodiscard]] double share_done(index_t step) const {
    return static_cast<double>(step) / static_cast<double>(steps());
  }

  /// The weight of a batch in the average. Early on its noise shakes centroids out of poor minima.
  [[nodiscard]] double rate(index_t step) const {
    constexpr double right_angle = 1.5707963267948966;
    const double falling = std::pow(std::cos(right_angle * share_done(step)), 1.2);
    return step == 0 ? 1 : std::min(first_rate * (0.05 + 0.95 * falling), 1.0);
  }

  /// Relocation's statistics remember a quarter of a pass.
  [[nodiscard]] double tracking_rate(index_t step) const {
    return step == 0 ? 1 : std::min(4 / static_cast<double>(batches), 1.0);
  }

  /// From 1 down to 0, where relocation ends and leaves the centroids time to settle.
  [[nodiscard]] double relocation_left(index_t step) const {
    return std::max(1 - share_done(step + 1) / 0.75, 0.0);
  }
  /// Eight times a pass, or more often if there are fewer than four: a round moves only a few centroids.
  [[nodiscard]] bool relocates_after(index_t step) const {
    const index_t interval = std::max<index_t>(std::min(batches / 8, steps() / 32), 1);
    return relocation_left(step) > 0 && (step + 1) % interval == 0;
  }

  /// The centroids end as the means of the last pass, if none is relocated during it.
  [[nodiscard]] index_t closing_step() const {
    const index_t last_pass = steps() - batches;
    return relocation_left(last_pass) == 0 ? last_pass : steps();
  }
};

/// Rows that are not `kept` are read once for each step, so a step takes them all.
inline averaging_schedule schedule_for(const kmeans_options& options, const clustering_size& size,
                                       bool are_kept) {
  constexpr index_t most_batches = 1024;
  const auto usual =
      static_cast<index_t>(std::clamp(size.rows_in_a_cluster() / 3, 1.0, size.cols <= 16 ? 32.0 : 16.0));
  const index_t asked =
      options.batch_size ? std::min(ceil_div(size.rows, *options.batch_size), most_batches) : usual;
  const index_t batches = are_kept ? asked : 1;

  // Centroids of few rows are noisy, so they take longer to settle, and need less shaking.
  const bool are_noisy = size.rows_in_a_cluster() < 200;
  const index_t needed = are_noisy ? 5 : 4;
  const index_t affordable = size.work() < 0x1p28 ? 12 : size.work() < 0x1p34 ? 6 : needed;
  const index_t passes = options.passes.value_or(std::max(affordable, 32 / batches));
  // The powers are those that Bessa and others fit for e-means (arXiv 2611.09501).
  const double rate = (are_noisy ? 0.56 : 0.7) * std::pow(size.rows_in_a_cluster(), 0.45) /
                      std::pow(static_cast<double>(batches), 0.9);
  return {batches, std::min(passes, options.max_iterations), rate};
}

}  // namespace paraxis::detail
