#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/cuda/direct_distance.cuh"
#include "paraxis/kmeans/cuda/row_tile.cuh"
#include "paraxis/kmeans/kernels.hpp"

// Direct distances, in double, between a table's rows and given points.
namespace paraxis::detail::cuda {

/// A warp computes the distances from 32 rows, one a lane, to a few points, staging a slab of columns at a
/// time in shared memory.
template <class T>
class warp_distances {
 public:
  static constexpr int most_points = 16;
  static constexpr int threads = 4 * warp_size;

  static launch_shape shape(index_t blocks, index_t cols) {
    return {blocks, threads, threads / warp_size * bytes_for(slab_for(cols))};
  }

  __device__ explicit warp_distances(index_t cols)
      : slab_(slab_for(cols)),
        points_(reinterpret_cast<four_of<double>*>(shared_memory<char>() +
                                                   threadIdx.x / warp_size * bytes_for(slab_))) {}

  /// `squares` gets a value for each point.
  __device__ void measure(const cluster_table<T>& table, index_t first_row, int rows,
                          const matrix_ref<const T>& points, double (&squares)[most_points]) {
    for (double& square : squares) square = 0;
    for (index_t first_col = 0; first_col < table.cols(); first_col += slab_) {
      const int cols = static_cast<int>(std::min(index_t{slab_}, table.cols() - first_col));
      const row_tile<T> tile(reinterpret_cast<T*>(points_ + most_points / 4 * slab_), cols);
      tile.fetch(table, first_row, rows, first_col);
      stage(points.middle_cols(first_col, cols));
      tile.await(table, first_row, rows);
#pragma unroll
      for (int group = 0; group < most_points / 4; ++group) {
        if (4 * group >= points.rows) break;
        for (int col = 0; col < cols; ++col) {
          const double value = tile(lane_index(), col);
          const four_of<double> four = points_[group * slab_ + col];
          for (int i = 0; i < 4; ++i) {
            const double gap = (value - four.values[i]) * table.distance_scale();
            squares[4 * group + i] += gap * gap;
          }
        }
      }
    }
  }

 private:
  static constexpr int slab_for(index_t cols) {
    return static_cast<int>(std::min<index_t>(cols, 128 / sizeof(T)));
  }

  static constexpr std::size_t bytes_for(int slab) {
    return most_points * slab * sizeof(double) + row_tile<T>::size_for(slab) * sizeof(T);
  }

  __device__ void stage(const matrix_ref<const T>& slab) {
    if (slab.data == staged_) return;
    staged_ = slab.data;
    if (const int col = lane_index(); col < slab.cols) {
#pragma unroll 4
      for (int point = 0; point < slab.rows; ++point)
        points_[point / 4 * slab_ + col].values[point % 4] = slab(point, col);
    }
  }

  int slab_;
  four_of<double>* points_;
  const T* staged_ = nullptr;
};

template <class T>
__global__ void __launch_bounds__(warp_distances<T>::threads)
    point_distances_kernel(cluster_table<T> table, matrix_ref<const T> points, matrix_ref<T> out,
                           int* are_finite) {
  constexpr index_t most = warp_distances<T>::most_points;
  warp_distances<T> distances(table.cols());
  const index_t batches = ceil_div(points.rows, most);
  const index_t first = blockIdx.x / batches * blockDim.x + threadIdx.x - lane_index();
  const index_t first_point = blockIdx.x % batches * most;
  if (first >= table.rows()) return;
  const int rows = rows_in_tile(first, table.rows());
  const index_t count = std::min(+most, points.rows - first_point);
  double squares[most];
  distances.measure(table, first, rows, points.middle_rows(first_point, count), squares);
  const double unscale = 1 / table.distance_scale();
#pragma unroll
  for (int i = 0; i < most; ++i) {
    if (i >= count || lane_index() >= rows) break;
    const auto distance = static_cast<T>(sqrt(squares[i]) * unscale);
    out(first + lane_index(), first_point + i) = distance;
    if (!isfinite(distance)) *are_finite = 0;
  }
}

template <class T>
bool point_distances(const executor& k, const cluster_table<T>& table, const matrix_ref<const T>& points,
                     const matrix_ref<T>& out) {
  if (table.is_sparse()) return sparse_clustering<T, executor>::point_distances(k, table, points, out);
  using distances = warp_distances<T>;
  const buffer<int> are_finite = k.gpu().write(1);
  const index_t blocks =
      ceil_div(table.rows(), distances::threads) * ceil_div(points.rows, distances::most_points);
  launch(k.gpu(), point_distances_kernel<T>, distances::shape(blocks, table.cols()), table, points, out,
         are_finite.data());
  return k.gpu().read(are_finite).front() != 0;
}

template <class T>
__global__ void __launch_bounds__(warp_distances<T>::threads)
    try_seeds_kernel(cluster_table<T> table, row_chunks chunks, seed_trials<T> trials) {
  constexpr int most = warp_distances<T>::most_points;
  static_assert(seed_trials<T>::most < most);
  warp_distances<T> distances(table.cols());
  double masses[most] = {};
  const index_t end = chunks.first(blockIdx.x) + chunks.size(blockIdx.x);
  for (index_t first = chunks.first(blockIdx.x) + threadIdx.x - lane_index(); first < end;
       first += blockDim.x) {
    const index_t row = first + lane_index();
    if (row + blockDim.x < end) prefetch(table.values.address(row + blockDim.x, 0));
    const double before = row < end ? trials.nearest[row] : 0;
    const double weight = row < end ? table.weight(row) : 0;
    double squares[most];
    distances.measure(table, first, rows_in_tile(first, end), trials.points, squares);
    const double nearest = fmin(before, squares[0]);
    if (row < end && nearest != before) trials.nearest[row] = nearest;
#pragma unroll
    for (int point = 0; point < most; ++point) {
      if (point >= trials.points.rows) break;
      if (weight > 0) masses[point] += weight * fmin(nearest, squares[point]);
    }
  }
#pragma unroll
  for (int point = 0; point < most; ++point) {
    if (point >= trials.points.rows) break;
    const double mass = team_sum(block_team{}, masses[point]);
    if (threadIdx.x == 0) trials.masses(point, blockIdx.x) = mass;
  }
}

template <class T>
void try_seeds(const executor& k, const cluster_table<T>& table, const seed_trials<T>& trials) {
  if (table.is_sparse()) return sparse_clustering<T, executor>::try_seeds(k, table, trials);
  const row_chunks chunks(table.rows());
  launch(k.gpu(), try_seeds_kernel<T>, warp_distances<T>::shape(chunks.count(), table.cols()), table, chunks,
         trials);
}

template <class T, class Stored>
__global__ void __launch_bounds__(block_threads)
    measure_rows_kernel(direct_distance<T, Stored> distance, row_chunks chunks, const int* labels,
                        int team_width, double* squares, double* totals) {
  const cluster_table<T>& table = distance.table;
  const warp_team team(team_width);
  double total = 0;
  const index_t end = chunks.first(blockIdx.x) + chunks.size(blockIdx.x);
  for (index_t row = chunks.first(blockIdx.x) + threadIdx.x / team_width; row < end;
       row += block_threads / team_width) {
    const int label = labels[row];
    const double square = label == no_cluster ? 0 : distance(team, row, label);
    if (team.rank() != 0) continue;
    if (squares != nullptr) squares[row] = square;
    if (table.weight(row) > 0) total += table.weight(row) * square;
  }
  total = team_sum(block_team{}, total);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

template <class T>
double measure_rows(const executor& k, const cluster_table<T>& table, const matrix_ref<const T>& points,
                    const int* labels, double* squares) {
  if (table.is_sparse())
    return sparse_clustering<T, executor>::measure_rows(k, table, points, labels, squares);
  const row_chunks chunks(table.rows());
  const index_t lanes_for_row =
      table.values.col_stride == 1 ? std::clamp<index_t>(table.cols() / 16, 1, +warp_size) : 1;
  const buffer<double> resident = k.allocate<double>(chunks.count(), 1);
  table.values.visit([&]<class Stored>(const matrix_ref<const Stored>& stored) {
    launch(k.gpu(), measure_rows_kernel<T, Stored>, {chunks.count()}, direct_distance(table, stored, points),
           chunks, labels, static_cast<int>(std::bit_floor<std::size_t>(lanes_for_row)), squares,
           resident.data());
  });
  const std::vector<double> totals = k.gpu().read(resident);
  return std::accumulate(totals.begin(), totals.end(), 0.0);
}

}  // namespace paraxis::detail::cuda
