#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/kmeans/starts.hpp"

// Runs a fit's starts, one after another or side by side, and keeps the best.
namespace paraxis::detail {

/// Parallel rows can differ by rounding once they are normalised, and then pass for distinct. That shows as
/// coinciding centroids with zero inertia.
template <class T, cluster_kernels<T> K>
void require_distinct_directions(const K& k, const matrix_ref<const T>& resident,
                                 const lloyd_outcome& outcome) {
  const double rounding = std::max<double>(4 * std::numeric_limits<T>::epsilon(), 1e-12);
  const double weight = std::accumulate(outcome.weights.begin(), outcome.weights.end(), 0.0);
  if (outcome.inertia > weight * rounding * rounding) return;

  const std::vector<T> values = on_host(k, resident);
  const cluster_table<T> points{packed_ref(values.data(), resident.rows, resident.cols)};
  index_t distinct = 0;
  for (index_t i = 0; i < points.rows(); ++i) {
    index_t alike = 0;
    while (alike < i && points.squared_distance(alike, &values[i * resident.cols]) > rounding * rounding)
      ++alike;
    if (alike == i) ++distinct;
  }
  if (distinct < points.rows()) throw too_few_distinct_rows(points.rows(), distinct);
}

template <class T>
struct finished_start {
  lloyd_outcome outcome;
  buffer<T> centroids;
};

template <class T, class K>
finished_start<T> run_start(const cluster_parts<T, K>& rows, const kmeans_options& options, index_t start,
                            lloyd<T, K>& iteration) {
  const std::uint64_t stream = substream(options.seed, start);
  lloyd_outcome outcome = uses_moving_averages(options, size_of_job(rows, options))
                              ? averaging_start<T, K>(rows, options, stream, iteration).run()
                              : run_lloyd_start(rows, options, stream, iteration);
  const matrix_ref<const T> centroids = iteration.centroids().read_only();
  if (options.centroid == centroid_kind::spherical) require_distinct_directions(rows.k(), centroids, outcome);
  return {std::move(outcome), packed_copy(rows.k(), centroids)};
}

/// A pass over few rows cannot keep many threads busy, so they take a start each. There are no results where
/// that would not pay, or would take much memory.
template <class T, class K>
std::vector<finished_start<T>> run_starts_side_by_side(const cluster_parts<T, K>& rows,
                                                       const kmeans_options& options, index_t starts) {
  std::vector<finished_start<T>> finished;
  if constexpr (!K::on_device) {
    const index_t threads = rows.k().threads;
    const index_t speed_up = starts / ceil_div(starts, threads);
    const bool is_small =
        rows.all_rows() <= 1 << 16 && starts * options.clusters * rows.table().cols() <= 1 << 22;
    if (speed_up < 2 || speed_up < std::min(threads, rows.all_rows() / rows_worth_a_thread) || !is_small ||
        !rows.stays_resident() || rows.has_budget())
      return finished;

    K alone = rows.k();
    alone.threads = 1;
    const cluster_parts<T, K> own_rows(alone, rows);
    kmeans_options silent = options;
    silent.progress = {};  // The user's callback runs on the calling thread alone.
    finished.resize(starts);
    rows.k().for_each(starts, {options.progress, "starts"}, [&](index_t start, int worker) {
      const kmeans_options& own = worker == 0 ? options : silent;
      const buffer<int> labels = host_buffer<int>(rows.all_rows(), 1);
      lloyd<T, K> iteration(own_rows, own, labels.data(), !uses_moving_averages(own, size_of_job(rows, own)));
      finished[start] = run_start(own_rows, own, start, iteration);
    });
  }
  return finished;
}

/// Leaves the iteration at the best start's centroids, with kept rows labelled by them.
template <class T, class K>
lloyd_outcome run_starts(const cluster_parts<T, K>& rows, const kmeans_options& options,
                         lloyd<T, K>& iteration) {
  const index_t starts = number_of_starts(options, size_of_job(rows, options));
  std::vector<finished_start<T>> finished = run_starts_side_by_side(rows, options, starts);
  const bool are_in_turn = finished.empty();
  finished_start<T> best;
  bool is_last_best = false;
  for (index_t start = 0; start < starts; ++start) {
    finished_start<T> next =
        are_in_turn ? run_start(rows, options, start, iteration) : std::move(finished[start]);
    is_last_best = start == 0 || is_clearly_less(next.outcome.inertia, best.outcome.inertia);
    if (is_last_best) best = std::move(next);
    if (are_in_turn) stage(options.progress, "starts").report(start + 1, starts);
  }
  if (!are_in_turn || !is_last_best) iteration.return_to(best.centroids.cref());
  return best.outcome;
}

}  // namespace paraxis::detail
