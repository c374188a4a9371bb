#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "paraxis/kmeans/batched/cuda/lockstep_filter.cuh"
#include "paraxis/kmeans/batched/cuda/lockstep_sums.cuh"
#include "paraxis/kmeans/batched/cuda/team_rows.cuh"

namespace paraxis::detail::cuda {

/// What follows the filter, for the few rows that need it: direct distances decide those in doubt, and those
/// whose labels have changed move between the sums. A block lists such rows among its own, and then deals
/// them to teams of lanes.
template <class T>
struct settle_rows {
  static constexpr int most_rows = 2048;

  filter_arrays arrays;
  lockstep_sums sums;
  matrix_ref<int> summed_labels;  ///< A row for each fit. Empty if no sums are wanted.
  int team_width;
  int block_rows;

  __device__ void operator()(lockstep_fit<T>& fit, index_t thread) const {
    __shared__ std::uint16_t listed[most_rows];
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();

    const lockstep_fit<T> own = fit;
    const index_t first = thread / block_threads * block_rows;
    const int rows = static_cast<int>(std::min<index_t>(block_rows, own.table.rows() - first));
    const int* const summed = summed_labels.empty() ? nullptr : &summed_labels(own.number, first);
    unsigned pending = 0;
#pragma unroll
    for (int i = 0; i < most_rows / block_threads; ++i) {
      const int row = i * block_threads + static_cast<int>(threadIdx.x);
      const int label = own.labels[first + min(row, rows - 1)];
      const bool is_pending = summed != nullptr ? label != summed[min(row, rows - 1)] : label == in_doubt;
      if (is_pending && row < rows) pending |= 1U << i;
    }
    for (int at = pending != 0 ? atomicAdd(&count, __popc(pending)) : 0; pending != 0;
         pending &= pending - 1) {
      const unsigned row = (__ffs(static_cast<int>(pending)) - 1) * block_threads + threadIdx.x;
      listed[at++] = row;
      prefetch(own.table.values.address(first + row, 0));
    }
    __syncthreads();

    const warp_team team(team_width);
    for (int i = static_cast<int>(threadIdx.x) / team_width; i < count; i += block_threads / team_width) {
      if (!settle(own, first + listed[i], team)) fit.has_lost_digits = true;
    }
  }

  [[nodiscard]] __device__ bool settle(const lockstep_fit<T>& fit, index_t row, const warp_team& team) const {
    const int found = fit.labels[row];
    const int from = summed_labels.empty() ? no_cluster : summed_labels(fit.number, row);
    const int to = found == in_doubt ? nearest_candidate(fit, row, team) : found;
    team.sync();
    if (team.rank() == 0) fit.labels[row] = to;
    if (summed_labels.empty() || from == to) return true;
    if (team.rank() == 0) summed_labels(fit.number, row) = to;
    return sums.of(fit).move_row(fit.table, row, from, to, team);
  }

  [[nodiscard]] __device__ int nearest_candidate(const lockstep_fit<T>& fit, index_t row,
                                                 const warp_team& team) const {
    const candidate_grid grid = arrays.of(fit.number).candidates[row];
    int nearest = no_cluster;
    double least = std::numeric_limits<double>::infinity();
    for (int cluster = grid.first_from(0); cluster < fit.centroids.rows;
         cluster = grid.first_from(cluster + 1)) {
      const double square = distance_to_centroid(fit, row, cluster, team);
      if (square < least) least = square, nearest = cluster;
    }
    return nearest;
  }
};

}  // namespace paraxis::detail::cuda
