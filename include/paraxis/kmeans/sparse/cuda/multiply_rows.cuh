#pragma once

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/sparse/kernels.hpp"

namespace paraxis::detail::cuda {

/// The points that a lane takes in one load.
template <class P>
struct alignas(16) lane_points {
  static constexpr int count = 16 / sizeof(P);
  P values[count];
};

/// A warp takes a row, and a sweep of the points. It loads an entry in each lane, and deals them out to
/// groups of `Group` lanes, each of which spans the sweep.
template <int Group, class T, class P>
__global__ void __launch_bounds__(block_threads)
    multiply_rows_kernel(cluster_table<T> table, row_products<P> job, index_t sweeps) {
  using points = lane_points<P>;
  const index_t item = index_t{blockIdx.x} * (block_threads / warp_size) + warp_index();
  const index_t row = item / sweeps;
  if (row >= table.rows()) return;
  const int lane = lane_index();
  const index_t point = (item % sweeps * Group + lane % Group) * points::count;
  const bool has_points = point < job.points;

  points sums{};
  double square = 0;
  int based = 0;
  const index_t end = table.sparse.ends[row];
  for (index_t first = table.sparse.begins[row]; first < end; first += warp_size) {
    index_t place = 0;
    P value = 0;
    if (first + lane < end) {
      const index_t col = table.sparse.columns[first + lane];
      const T base = table.base_of(col);
      place = col * job.panel.cols;
      value = estimated_as<P>(table, table.normalised(table.sparse.values[first + lane], row), base);
      square += static_cast<double>(value) * value;
      based += base != 0 ? 1 : 0;
    }
#pragma unroll
    for (int turn = 0; turn < Group; ++turn) {
      const int owner = lane / Group * Group + turn;
      const P factor = __shfl_sync(whole_warp, value, owner);
      const P* line = job.panel.data + __shfl_sync(whole_warp, place, owner);
      const points loaded = has_points ? *reinterpret_cast<const points*>(line + point) : points{};
      for (int i = 0; i < points::count; ++i) sums.values[i] += factor * loaded.values[i];
    }
  }
  for (int gap = Group; gap < warp_size; gap *= 2) {
    for (P& sum : sums.values) sum += __shfl_xor_sync(whole_warp, sum, gap);
  }
  if (lane < Group && has_points) *reinterpret_cast<points*>(&job.products(row, point)) = sums;
  square = team_sum(warp_team(), square);
  based = team_sum(warp_team(), based);
  if (point == 0 && lane == 0) job.put_square(table, row, square, based);
}

template <class T, class P>
void multiply_rows(const executor& k, const cluster_table<T>& table, const row_products<P>& job) {
  const index_t lanes = ceil_div(job.points, lane_points<P>::count);
  const auto run = [&](auto kernel, index_t group) {
    const index_t sweeps = ceil_div(lanes, group);
    launch(k.gpu(), kernel, {ceil_div(table.rows() * sweeps, block_threads / warp_size)}, table, job, sweeps);
  };
  if (lanes <= 4) return run(multiply_rows_kernel<4, T, P>, 4);
  if (lanes <= 8) return run(multiply_rows_kernel<8, T, P>, 8);
  run(multiply_rows_kernel<16, T, P>, 16);
}

}  // namespace paraxis::detail::cuda
