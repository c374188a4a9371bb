#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "paraxis/core/partition.hpp"
#include "paraxis/kmeans/batched/entry_points.hpp"
#include "paraxis/kmeans/batched/lockstep.hpp"

// Runs a batch in lockstep, where a fit at a time would be bound by its launches. Each function returns the
// tables that it has left to the code of `kmeans`.
namespace paraxis::detail {

inline std::vector<index_t> every_table(const table_batch& batch) {
  std::vector<index_t> tables(batch.count);
  std::iota(tables.begin(), tables.end(), 0);
  return tables;
}

/// How many fits go in lockstep at a time. It is 0 if one fills the device by itself, or memory is short.
template <class T, class K>
index_t fits_at_once(const context<K>& where, const table_batch& batch, index_t clusters) {
  const bool is_small = clusters <= most_lockstep_clusters && batch.cols <= 512 &&
                        batch.rows <= 4096 * std::max<index_t>(clusters, 32);
  if (!is_small || batch.count == 0) return 0;

  // A row has a copy in half precision, labels, candidates and a distance, and may be copied whole or in a
  // batch. A centroid has several copies, and sums.
  const double row_bytes =
      128 + 4 * static_cast<double>(round_up(batch.cols, 32)) + 2 * bytes_of<T>(1, batch.cols);
  const double bytes = static_cast<double>(round_up(batch.rows, 256)) * row_bytes +
                       16 * bytes_of<double>(round_up(clusters, 64), batch.cols + 8);
  double room = where.memory_budget > 0 ? static_cast<double>(where.memory_budget) : 0x1p62;
  if constexpr (K::on_device) {
    if (bytes * static_cast<double>(batch.count) > 0x1p25) room = std::min(room, 0.9 * where.k.spare_bytes());
  }
  return std::min(static_cast<index_t>(room / bytes), batch.count);
}

/// Whether lockstep can honour the options. It leaves their errors to the code of `kmeans` too.
inline bool suits_lockstep(const kmeans_options& options, const clustering_size& size) {
  if (options.max_cluster_size || options.batch_size || options.centroid != centroid_kind::mean) return false;
  if (options.clusters > size.rows) return false;
  if (uses_moving_averages(options, size)) {
    return !options.initial_centroids && init_for_moving_averages(options, size) == kmeans_init::random &&
           number_of_starts(options, size) == 1 && options.clusters >= 3;
  }
  if (options.initial_centroids) return options.initial_centroids.values().cols() == size.cols;
  return options.init != kmeans_init::scalable;
}

/// `given` has these fits' starting centroids, if there are any.
template <class T, class K>
std::vector<lockstep_fit<T>> run_group(const lockstep<T, K>& group, const kmeans_options& options,
                                       const clustering_size& size, const matrix_ref<const double>& given,
                                       const std::function<void()>& report) {
  if (uses_moving_averages(options, size))
    return group.run_averages(options, schedule_for(options, size, true), report);
  return group.run_lloyd(options, number_of_starts(options, size), given, report);
}

template <class T>
void record_lockstep_fit(batched_kmeans_model<T>& model, index_t fit, const lockstep_fit<T>& found,
                         const double* sizes) {
  std::transform(sizes, sizes + model.clusters(), &model.sizes.ref()(0, fit),
                 [](double size) { return static_cast<index_t>(size); });
  model.inertias.ref()(fit, 0) =
      std::ldexp(found.least_inertia, -2 * std::ilogb(found.table.distance_scale()));
  model.iterations.ref()(fit, 0) = found.best_status.steps;
  model.converged[fit] = found.best_status.state == lloyd_state::converged ? 1 : 0;
}

template <class T, class K>
std::vector<index_t> fit_in_lockstep(const context<K>& where, const table_batch& batch,
                                     const kmeans_options& options, batched_kmeans_model<T>& model) {
  const index_t clusters = options.clusters;
  const clustering_size size{batch.rows, batch.cols, clusters};
  const partition groups{batch.count,
                         suits_lockstep(options, size) ? fits_at_once<T>(where, batch, clusters) : 0};
  if (groups.piece == 0) return every_table(batch);

  const matrix_ref<const double> given = ref_of(options.initial_centroids.values());
  std::vector<index_t> dropped;
  for (index_t i = 0; i < groups.count(); ++i) {
    const index_t first = groups.first(i);
    const index_t count = groups.size(i);
    const lockstep<T, K> group(where.k, batch.middle(first, count), clusters,
                               model.labels.ref().middle_cols(first, count));
    const std::vector<lockstep_fit<T>> fits =
        run_group(group, options, size,
                  given.rows > clusters ? given.middle_rows(first * clusters, count * clusters) : given,
                  [&] { stage(options.progress, "batch").report(first, batch.count); });
    where.k.copy(group.centroids().read_only(),
                 model.centroids.ref().middle_rows(first * clusters, count * clusters));
    const std::vector<double> sizes = group.sizes();
    for (const lockstep_fit<T>& fit : fits) {
      if (fit.phase == fit_phase::dropped) {
        dropped.push_back(first + fit.number);
      } else {
        record_lockstep_fit(model, first + fit.number, fit, &sizes[fit.number * clusters]);
      }
    }
  }
  return dropped;
}

template <class T, class K>
std::vector<index_t> predict_in_lockstep(const context<K>& where, const table_batch& batch,
                                         const batched_kmeans_model<T>& model, const kmeans_options& options,
                                         const matrix_ref<int>& labels) {
  const index_t clusters = model.clusters();
  const bool by_direction = options.centroid == centroid_kind::spherical;
  const partition groups{batch.count, by_direction ? 0 : fits_at_once<T>(where, batch, clusters)};
  if (groups.piece == 0) return every_table(batch);

  std::vector<index_t> dropped;
  for (index_t i = 0; i < groups.count(); ++i) {
    const index_t first = groups.first(i);
    const index_t count = groups.size(i);
    stage(options.progress, "predict").report(first, batch.count);
    const buffer<int> found = where.k.template allocate<int>(batch.rows, count, column_major);
    const lockstep<T, K> group(where.k, batch.middle(first, count), clusters, found.ref());
    where.k.copy(model.centroids.cref().middle_rows(first * clusters, count * clusters), group.centroids());
    group.label();
    where.k.copy(found.cref(), labels.middle_cols(first, count));
    for (const lockstep_fit<T>& fit : group.fits()) {
      if (fit.phase == fit_phase::dropped || !has_centroids(model.statuses[first + fit.number]))
        dropped.push_back(first + fit.number);
    }
  }
  return dropped;
}

}  // namespace paraxis::detail
