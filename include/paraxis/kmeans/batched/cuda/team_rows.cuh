#pragma once

#include <algorithm>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/batched/lockstep_fit.hpp"

// Distances in the fits of a batch, by a team of lanes for each row.
namespace paraxis::detail::cuda {

/// Every lane of the team gets it.
template <class T>
__device__ double distance_to_centroid(const lockstep_fit<T>& fit, index_t row, int cluster,
                                       const warp_team& team) {
  const T* const centroid = fit.centroids.data + cluster * fit.centroids.row_stride;
  double sum = 0;
  fit.table.values.visit([&](const auto& stored) {
    for_own_columns(
        team, stored.cols, [&](int col) { return fit.table.squared_gap(stored(row, col), centroid[col]); },
        [&](int /*col*/, double square) { sum += square; });
  });
  return team_sum(team, sum);
}

/// Measures each row's squared distance to its centroid, in the fits that have an empty cluster.
template <class T>
struct measure_for_restarts {
  static_assert(most_lockstep_clusters <= block_threads);

  matrix_ref<double> distances;  ///< A row for each fit.
  int team_width;
  int block_rows;

  __device__ void operator()(const lockstep_fit<T>& fit, index_t thread) const {
    if (__syncthreads_and(threadIdx.x >= fit.sums.rows || fit.weight_of(threadIdx.x) > 0) != 0) return;
    const lockstep_fit<T> own = fit;
    const warp_team team(team_width);
    const index_t first = thread / block_threads * block_rows;
    const index_t end = std::min(first + block_rows, distances.cols);
    for (index_t row = first + threadIdx.x / team_width; row < end; row += block_threads / team_width) {
      const int label = own.labels[row];
      const double square = label == no_cluster ? 0 : distance_to_centroid(own, row, label, team);
      if (team.rank() == 0) distances(own.number, row) = square;
    }
  }
};

}  // namespace paraxis::detail::cuda
