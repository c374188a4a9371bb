#pragma once

#include <algorithm>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/batched/lockstep_fit.hpp"

// A row, as a team of lanes reads it. Neighbouring lanes take neighbouring columns, so that their atomics
// share sectors.
namespace paraxis::detail::cuda {

/// Calls `use(col, fetched)` on this lane's columns, with the loads of several `fetch(col)` in flight.
template <class Fetch, class Use>
__device__ void for_own_columns(const warp_team& team, index_t count, const Fetch& fetch, const Use& use) {
  constexpr int in_flight = 4;
  const auto cols = static_cast<int>(count);
  const auto width = static_cast<int>(team.size());
#pragma unroll 1
  for (auto first = static_cast<int>(team.rank()); first < cols; first += in_flight * width) {
    decltype(fetch(0)) fetched[in_flight];
#pragma unroll
    for (int i = 0; i < in_flight; ++i) fetched[i] = fetch(min(first + i * width, cols - 1));
#pragma unroll
    for (int i = 0; i < in_flight; ++i) {
      if (first + i * width < cols) use(first + i * width, fetched[i]);
    }
  }
}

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
