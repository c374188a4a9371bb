#pragma once

#include <algorithm>
#include <array>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/core/partition.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/primitives/blas/cuda/syrk_partials.cuh"
#include "paraxis/primitives/reductions/cuda/totals.cuh"

// syrk of a table so narrow that one thread holds the whole triangle in registers. A tiled kernel would
// mostly multiply padding, and in FP64, which is slow on most GPUs.
namespace paraxis::detail::cuda {

inline constexpr index_t widest_narrow_syrk = 8;

/// How many rows a thread fetches before it uses any.
template <class T>
constexpr int narrow_rows_in_flight(index_t cols) {
  return std::max<int>(96 / sizeof(T) / cols, 2);
}

/// The products and totals of one thread's rows.
template <class T, int Cols>
class narrow_sums {
 public:
  __device__ explicit narrow_sums(const column_map* maps) {
    each_column([&](int col) { totals_[col] = {maps, col}; });
  }

  template <class Body>
  __device__ static void each_column(Body body) {
#pragma unroll
    for (int col = 0; col < Cols; ++col) body(col);
  }

  __device__ void add(const T (&row)[Cols], double factor) {
    double mapped[Cols];
    each_column([&](int col) { mapped[col] = totals_[col].add(row[col], factor); });
    each_pair([&](int i, int j) { products_[i][j] += mapped[i] * mapped[j]; });
  }

  /// Reduces over the warp, and writes a lower triangle and the totals.
  __device__ void write(double* triangle, column_total* totals) const {
    const warp_team warp;
    each_pair([&](int i, int j) {
      const double product = team_sum(warp, products_[i][j]);
      if (warp.rank() == 0) triangle[i * Cols + j] = product;
    });
    each_column([&](int col) {
      const column_total total = merged_over_warp(totals_[col].with_squares(products_[col][col]));
      if (warp.rank() == 0) totals[col] = total;
    });
  }

 private:
  template <class Body>
  __device__ static void each_pair(Body body) {
    each_column([&](int i) {
      each_column([&](int j) {
        if (j <= i) body(i, j);
      });
    });
  }

  running_total<T> totals_[Cols];
  double products_[Cols][Cols] = {};
};

/// A block takes a segment of the rows, and writes a square of `partials` and a row of `totals`.
template <class T, int Cols>
__global__ void __launch_bounds__(block_threads)
    narrow_syrk_kernel(mapped_table<T> z, partition segments, double* partials, column_total* totals) {
  constexpr int rows_in_flight = narrow_rows_in_flight<T>(Cols);
  const index_t end = segments.first(blockIdx.x) + segments.size(blockIdx.x);
  index_t next = segments.first(blockIdx.x) + threadIdx.x;
  narrow_sums<T, Cols> sums(z.columns);
  const auto fetch = [&](T(&values)[Cols], index_t row) {
    sums.each_column([&](int col) { values[col] = __ldg(&z.values.wide()(row, col)); });
  };

  T rows[rows_in_flight][Cols];
  while (z.row_factors == nullptr && next + (rows_in_flight - 1) * block_threads < end) {
#pragma unroll
    for (int i = 0; i < rows_in_flight; ++i, next += block_threads) fetch(rows[i], next);
#pragma unroll
    for (const auto& row : rows) sums.add(row, 1);
  }
  for (; next < end; next += block_threads) {
    fetch(rows[0], next);
    const double factor = z.row_factors != nullptr ? z.row_factors[next] : 1;
    if (factor != 0) sums.add(rows[0], factor);
  }

  constexpr int warps = block_threads / warp_size;
  auto* const warp_totals = shared_memory<column_total>();
  auto* const triangles = reinterpret_cast<double*>(warp_totals + warps * Cols);
  sums.write(triangles + warp_index() * Cols * Cols, warp_totals + warp_index() * Cols);
  __syncthreads();
  const int entry = threadIdx.x;
  if (entry >= Cols * Cols || entry % Cols > entry / Cols) return;
  double product = 0;
  column_total total;
  for (int warp = 0; warp < warps; ++warp) {
    product += triangles[warp * Cols * Cols + entry];
    total.merge(warp_totals[warp * Cols + entry / Cols]);
  }
  partials[blockIdx.x * Cols * Cols + entry] = product;
  if (entry % Cols == 0) totals[blockIdx.x * Cols + entry / Cols] = total;
}

/// For a resident Z that is not transposed.
template <class T>
syrk_partials narrow_syrk_partials(const session& gpu, const mapped_table<T>& z) {
  const std::array kernels = {narrow_syrk_kernel<T, 1>, narrow_syrk_kernel<T, 2>,
                              narrow_syrk_kernel<T, 3>, narrow_syrk_kernel<T, 4>,
                              narrow_syrk_kernel<T, 5>, narrow_syrk_kernel<T, 6>,
                              narrow_syrk_kernel<T, 7>, narrow_syrk_kernel<T, widest_narrow_syrk>};
  const index_t cols = z.cols();
  const auto kernel = kernels[cols - 1];
  launch_shape shape{.shared_bytes =
                         block_threads / warp_size * cols * (sizeof(column_total) + cols * sizeof(double))};
  const auto segments = partition::into(z.rows(), blocks_at_once(gpu, kernel, shape),
                                        block_threads * narrow_rows_in_flight<T>(cols));
  shape.blocks = segments.count();
  syrk_partials parts{gpu.allocate<double>(shape.blocks * cols, cols),
                      gpu.allocate<column_total>(shape.blocks, cols)};
  launch(gpu, kernel, shape, z, segments, parts.triangles.data(), parts.totals.data());
  return parts;
}

}  // namespace paraxis::detail::cuda
