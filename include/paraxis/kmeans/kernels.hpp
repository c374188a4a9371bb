#pragma once

#include <concepts>

#include "paraxis/kmeans/cluster_table.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/reductions/mapping.hpp"
#include "paraxis/backend/common/task_kernels.hpp"
#include "paraxis/kmeans/lloyd_tasks.hpp"

namespace paraxis::detail {

/// Everything is resident, and points are packed by rows. Squared distances carry the table's
/// `distance_scale` twice. A row of weight 0, or labelled `no_cluster`, is in no sum.
template <class K, class T>
concept cluster_kernels = mapping_kernels<K, T> && task_kernels<K> &&
    requires(const K& k, cluster_table<T> table, index_t clusters, bool is_repeated, nearest_job<T> job,
             const int* labels, matrix_ref<const T> points, matrix_ref<double> sums, double* squares,
             matrix_ref<T> out, seed_trials<T> trials, stage pass, move_centroids<T> move,
             conclude_step conclude) {
  // A search may keep what makes the next one quicker, so the table must not change while it lasts.
  k.search_nearest(table, clusters, is_repeated).run(job, pass);
  // How many steps are worth queueing before the host looks at their status.
  { k.search_nearest(table, clusters, is_repeated).steps_ahead() } -> std::same_as<index_t>;
  // A packed row for each cluster: the weighted sums of its rows' summands, and then its weight.
  k.sum_clusters(table, labels, sums);
  // The weighted sum of each row's squared distance to the point that it is labelled with. `squares` gets
  // each of them, unless it is null.
  { k.measure_rows(table, points, labels, squares) } -> std::same_as<double>;
  // Each row's plain distance to each point. Returns whether all are finite.
  { k.point_distances(table, points, out) } -> std::same_as<bool>;
  k.try_seeds(table, trials);
  // Like `for_items`, and then the one item of a second task.
  k.for_items_then(clusters, move, conclude);
};

template <class K, class T>
using search_of = decltype(std::declval<K>().search_nearest(cluster_table<T>(), 0, false));

}  // namespace paraxis::detail
