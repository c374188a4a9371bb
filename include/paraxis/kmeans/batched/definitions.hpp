#pragma once

#include <concepts>
#include <vector>

#include "paraxis/data/shape_checks.hpp"
#include "paraxis/kmeans/batched/entry_points.hpp"
#include "paraxis/kmeans/batched/shared_launches.hpp"
#include "paraxis/kmeans/batched/single_fits.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
batched_kmeans_model<T> fit_batch(const context<K>& where, const table_batch& batch,
                                  const kmeans_options& options, stored_batch<int>::allocator allocator) {
  const index_t count = batch.count;
  const index_t given = options.initial_centroids.values().rows();
  require(count == 0 || (batch.rows > 0 && batch.cols > 0), "a batch's tables cannot be ", batch.rows, " x ",
          batch.cols);
  require(given <= options.clusters || given / options.clusters == count, "there are starting centroids for ",
          given / options.clusters, " fits, but the batch has ", count, " tables");
  batched_kmeans_model<T> model{.centroids{count * options.clusters, batch.cols},
                                .labels{where.k, batch.rows, count, allocator},
                                .sizes{options.clusters, count},
                                .inertias{count, 1},
                                .iterations{count, 1},
                                .converged = std::vector<index_t>(count),
                                .statuses = std::vector<batch_status>(count),
                                .has_labels = true};

  std::vector<index_t> left = every_table(batch);
  if constexpr (lockstep_kernels<K, T>) left = fit_in_lockstep(where, batch, options, model);

  const stage fitting(options.progress, "batch");
  if (left.empty()) {
    fitting.report(1.0);
    return model;
  }
  const fit_options each(options);
  deal_tables<K>(where, batch, left, fitting,
                 [&](const context<K>& own, index_t fit, const progress_callback& progress) {
                   table_buffer<T> room;
                   fit_singly(own, with_short_rows_packed(own, batch[fit], room), each.of(fit, progress),
                              model, fit);
                 });
  return model;
}

template <class T, class K>
void predict_batch(const context<K>& where, const table_batch& batch, const batched_kmeans_model<T>& model,
                   const kmeans_options& options, const matrix_ref<int>& labels) {
  require(batch.count == model.count(), "the batch has ", batch.count, " tables, but ", model.count(),
          " were fitted");
  require(batch.cols == model.centroids.cols(), "the tables have ", batch.cols,
          " columns, but the centroids have ", model.centroids.cols());
  require_shape(labels, batch.rows, batch.count, "the labels");
  if (labels.empty()) return;
  std::vector<index_t> left = every_table(batch);
  // In lockstep the rows set the scale, and only the distances of floats are safe at any scale.
  if constexpr (lockstep_kernels<K, T> && std::same_as<T, float>)
    left = predict_in_lockstep(where, batch, model, options, labels);
  deal_tables<K>(where, batch, left, {options.progress, "predict"},
                 [&](const context<K>& own, index_t fit, const progress_callback& progress) {
                   const matrix_ref<int> column = labels.middle_cols(fit, 1);
                   if (!has_centroids(model.statuses[fit])) return write_no_labels(own.k, column);
                   try {
                     predict_labels<T>(own, batch[fit], model.centroids_of(fit).read_only(),
                                       {.centroid = options.centroid, .progress = progress}, column);
                   } catch (const invalid_entry& bad) {
                     throw invalid_input(concat("in table ", fit, " of the batch: ", bad.what()));
                   }
                 });
}

}  // namespace paraxis::detail
