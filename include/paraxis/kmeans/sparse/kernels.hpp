#pragma once

#include <memory>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/kmeans/sparse/estimates.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/kmeans/sparse/kernels.inc"
}
namespace cuda {
#include "paraxis/kmeans/sparse/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

/// What the kernels of k-means pass a sparse table on to. definitions.hpp makes them of the two above, and of
/// tasks.
template <class T, class K>
struct sparse_clustering {
  static std::unique_ptr<nearest_search<T>> search_nearest(const K& k, const cluster_table<T>& table,
                                                           index_t clusters);
  static double measure_rows(const K& k, const cluster_table<T>& table, const matrix_ref<const T>& points,
                             const int* labels, double* squares);
  static bool point_distances(const K& k, const cluster_table<T>& table, const matrix_ref<const T>& points,
                              const matrix_ref<T>& out);
  /// There are no prices.
  static bool rank_centroids(const K& k, const cluster_table<T>& table, const matrix_ref<const T>& points,
                             const ranking<T>& out, const stage& stage);
  static void try_seeds(const K& k, const cluster_table<T>& table, const seed_trials<T>& trials);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/kmeans/sparse/cpu/cluster_sums.hpp"
#include "paraxis/kmeans/sparse/cpu/multiply_rows.hpp"
#include "paraxis/kmeans/sparse/definitions.hpp"
#endif
