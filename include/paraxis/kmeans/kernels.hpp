#pragma once

#include <memory>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/kmeans/centroid_panels.hpp"
#include "paraxis/kmeans/cluster_table.hpp"
#include "paraxis/kmeans/lloyd_tasks.hpp"
#include "paraxis/kmeans/sparse/kernels.hpp"
#include "paraxis/primitives/reductions/kernels.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/kmeans/kernels.inc"
}
namespace cuda {
#include "paraxis/kmeans/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class T>
concept cluster_kernels = column_kernels<K, T> &&
    requires(const K& k, cluster_table<T> table, const int* labels, matrix_ref<const T> points,
             matrix_ref<double> sums, matrix_ref<T> out, seed_trials<T> trials) {
  search_nearest(k, table, 1, false);
  sum_clusters(k, table, labels, sums);
  measure_rows(k, table, points, labels, sums.data);
  point_distances(k, table, points, out);
  rank_centroids(k, table, centroid_panels<T>{}, ranking<T>{}, stage{});
  try_seeds(k, table, trials);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/kmeans/cpu/nearest_search.hpp"
#include "paraxis/kmeans/cpu/point_distances.hpp"
#include "paraxis/kmeans/cpu/rank_centroids.hpp"
#include "paraxis/kmeans/cpu/sorted_sums.hpp"
#endif
