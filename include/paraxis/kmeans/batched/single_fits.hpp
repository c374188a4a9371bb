#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

#include "paraxis/data/resident_table.hpp"
#include "paraxis/kmeans/batched/entry_points.hpp"
#include "paraxis/kmeans/entry_points.hpp"
#include "paraxis/kmeans/kernels.hpp"

// The fits of a batch, each by the code of `kmeans`.
namespace paraxis::detail {

/// Calls `work(where, table, progress)` for some of a batch's tables. Threads that take whole
/// tables never wait for each other. A few large ones that are left over take all the threads in turn, as
/// every table does on a device or under a memory budget.
template <class K>
void deal_tables(const context<K>& where, const table_batch& batch, const std::vector<index_t>& tables,
                 const stage& stage,
                 const std::function<void(const context<K>&, index_t, const progress_callback&)>& work) {
  const index_t count = std::ssize(tables);
  // The user's callback runs on the calling thread alone, which can so cancel within a table too.
  const auto reporter = [&](index_t item, bool is_on_calling_thread) -> progress_callback {
    if (!is_on_calling_thread) return {};
    return [&, done = batch.count - count + item](const progress& /*within*/) {
      stage.report(done, batch.count);
    };
  };
  index_t dealt = 0;
  if constexpr (!K::on_device) {
    const index_t left_over = count % where.k.threads;
    const index_t useful_threads = std::min<index_t>(where.k.threads, batch.rows / rows_worth_a_thread);
    if (where.memory_budget == 0) dealt = 2 * left_over <= useful_threads ? count - left_over : count;
    context<K> alone = where;
    alone.k.threads = 1;
    where.k.for_each(
        dealt, {}, [&](index_t item, int worker) { work(alone, tables[item], reporter(item, worker == 0)); });
  }
  for (index_t item = dealt; item < count; ++item) work(where, tables[item], reporter(item, true));
  stage.report(1.0);
}

/// The short rows of a column block share their cache lines with other blocks, and fall into few of the
/// cache's sets. A packed copy in `room` saves a CPU a third of its time, for no more than 64 bytes a row.
template <class T, class K>
table_ref with_short_rows_packed(const context<K>& where, const table_ref& table, table_buffer<T>& room) {
  const widening_ref<T> x = table.widening<T>();
  const bool are_apart = x.is_row_major() && x.row_stride > x.cols && x.cols * x.entry_bytes() <= 64;
  if (K::on_device || !are_apart || where.memory_budget > 0) return table;
  room = {where.k, x.rows, x.cols, x.entry_bytes()};
  return room.fill_from(where.k, x, row_major).visit([](const auto& packed) { return table_ref{packed}; });
}

/// For a table of at most `most` distinct rows: the fit that has a cluster for each.
template <class T, class K>
kmeans_model<T> fit_distinct_rows(const context<K>& where, const table_ref& table, index_t most,
                                  const kmeans_options& asked) {
  while (true) {
    try {
      return fit_kmeans<T>(where, table,
                           {.clusters = most,
                            .method = kmeans_method::lloyd,
                            .init = kmeans_init::plus_plus,
                            .starts = 1,
                            .centroid = asked.centroid,
                            .progress = asked.progress},
                           {});
    } catch (const too_few_distinct_rows& fewer) {
      most = std::min(fewer.rows(), most - 1);
    }
  }
}

template <class K>
void write_no_labels(const K& k, const matrix_ref<int>& labels) {
  const std::vector<int> none(labels.rows, no_cluster);
  k.copy(packed_ref(none.data(), labels.rows, 1), labels);
  k.finish();
}

/// Clusters that `found` lacks repeat its first centroid, and so can be no row's label.
template <class T>
void record_fit(batched_kmeans_model<T>& model, index_t fit, const kmeans_model<T>& found) {
  const index_t clusters = found.centroids.rows();
  const matrix_ref<T> centroids = model.centroids_of(fit);
  for_each_stored(centroids, [&](index_t cluster, index_t col) {
    centroids(cluster, col) = found.centroids.cref()(cluster < clusters ? cluster : 0, col);
  });
  for (index_t cluster = 0; cluster < model.clusters(); ++cluster)
    model.sizes.ref()(cluster, fit) = cluster < clusters ? found.sizes.cref()(cluster, 0) : 0;
  model.inertias.ref()(fit, 0) = found.inertia;
  model.iterations.ref()(fit, 0) = found.iterations;
  model.converged[fit] = found.converged ? 1 : 0;
  model.statuses[fit] = clusters < model.clusters() ? batch_status::too_few_rows : batch_status::done;
}

template <class T, class K>
void record_failure(const K& k, batched_kmeans_model<T>& model, index_t fit, batch_status status) {
  constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
  const matrix_ref<T> centroids = model.centroids_of(fit);
  for_each_stored(centroids, [&](index_t cluster, index_t col) { centroids(cluster, col) = not_a_number; });
  std::fill_n(&model.sizes.ref()(0, fit), model.clusters(), 0);
  model.inertias.ref()(fit, 0) = not_a_number;
  model.iterations.ref()(fit, 0) = 0;
  model.converged[fit] = 0;
  model.statuses[fit] = status;
  write_no_labels(k, model.labels.ref().middle_cols(fit, 1));
}

/// What is wrong with the table becomes a status. What is wrong with the options is thrown.
template <class T, class K>
void fit_singly(const context<K>& where, const table_ref& table, const kmeans_options& options,
                batched_kmeans_model<T>& model, index_t fit) {
  kmeans_model<T> found;
  try {
    try {
      found = fit_kmeans<T>(where, table, options, {});
    } catch (const too_few_distinct_rows& fewer) {
      found = fit_distinct_rows<T>(where, table, fewer.rows(), options);
    }
  } catch (const non_finite_value&) {
    return record_failure(where.k, model, fit, batch_status::non_finite);
  } catch (const invalid_entry&) {
    return record_failure(where.k, model, fit, batch_status::out_of_range);
  } catch (const too_large_to_sum&) {
    return record_failure(where.k, model, fit, batch_status::out_of_range);
  }
  record_fit(model, fit, found);
  const matrix_ref<int> labels = model.labels.ref().middle_cols(fit, 1);
  if (found.has_labels) {
    where.k.copy(found.labels.cref(), labels);
  } else {
    predict_labels<T>(where, table, found.centroids.cref(), options, labels);
  }
  where.k.finish();
}

}  // namespace paraxis::detail
