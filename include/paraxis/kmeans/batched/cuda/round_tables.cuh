#pragma once

#include <algorithm>
#include <limits>

#include "paraxis/kmeans/batched/cuda/filter_arrays.cuh"

// Writes a fit's rows and centroids as filter_arrays.cuh describes.
namespace paraxis::detail::cuda {

/// A warp rounds 16 rows, of which each lane has two.
template <class T>
struct round_each_row {
  filter_arrays arrays;

  __device__ void operator()(const lockstep_fit<T>& fit, index_t thread) const {
    const cluster_table<T> table = fit.table;
    const filter_arrays own = arrays.of(fit.number);
    const auto first = static_cast<unsigned>(thread / warp_size * 16);
    if (first >= own.padded_rows) return;
    const unsigned lane = lane_index();
    const unsigned top = first + lane / lockstep_tile::quad_lanes;
    uint4* const to =
        own.tile_from(first - first % lockstep_tile::rows) + first % lockstep_tile::rows * 2 + lane;
    half_rounding roundings[2];
    for (int step = 0; step < own.steps; ++step) {
      const index_t left = step * lockstep_tile::step_cols + lane % lockstep_tile::quad_lanes * 4;
      to[step * 2 * warp_size] = fragment(table, top, left, roundings);
    }
    for (int side = 0; side < 2; ++side) {
      const half_rounding norm = roundings[side].lengths(warp_team(lockstep_tile::quad_lanes));
      const float length = __double2float_ru(norm.rounded);
      const auto shift = static_cast<float>(row_term(length) - norm.rounded * norm.rounded / 2);
      if (lane % lockstep_tile::quad_lanes == 0)
        own.bounds[top + 8 * side] = {length, __double2float_ru(norm.lost), shift};
    }
  }

  /// Four columns of rows `top` and `top + 8`, with zeros past the table's edges.
  __device__ static uint4 fragment(const cluster_table<T>& table, index_t top, index_t left,
                                   half_rounding (&roundings)[2]) {
    const auto row_of = [&](int i) { return top + i / 2 % 2 * 8; };
    const auto col_of = [&](int i) { return left + i / 4 * 2 + i % 2; };
    T values[8];
    table.values.visit([&](const auto& stored) {
#pragma unroll
      for (int i = 0; i < 8; ++i)
        values[i] = stored(std::min(row_of(i), table.rows() - 1), std::min(col_of(i), table.cols() - 1));
    });
    alignas(uint4) __half halves[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const bool is_value = row_of(i) < table.rows() && col_of(i) < table.cols();
      halves[i] = is_value ? roundings[i / 2 % 2].add(table, values[i], col_of(i)) : __float2half(0);
    }
    return *reinterpret_cast<const uint4*>(halves);
  }
};

/// A warp rounds a centroid.
template <class T>
struct round_each_centroid {
  filter_arrays arrays;

  __device__ void operator()(const lockstep_fit<T>& fit, index_t thread) const {
    using tile = lockstep_tile;
    const filter_arrays own = arrays.of(fit.number);
    const cluster_table<T> table = fit.table;
    const matrix_ref<T> centroids = fit.centroids;
    const auto cluster = static_cast<unsigned>(thread / warp_size);
    const unsigned quad = cluster % tile::group / tile::places * 2 + cluster % 2;
    uint4* const first = own.centroids + own.vectors_before(cluster - cluster % tile::pair) +
                         cluster % tile::places / 2 * warp_size + quad * tile::quad_lanes;
    half_rounding rounding;
#pragma unroll 4
    for (unsigned col = lane_index(); col < own.steps * tile::step_cols; col += warp_size) {
      uint4* const to = first + col / tile::step_cols * 4 * warp_size + col % tile::step_cols / 4;
      reinterpret_cast<__half*>(to)[cluster / tile::group % 2 * 4 + col % 4] =
          cluster < centroids.rows && col < centroids.cols
              ? __hneg(rounding.add(table, centroids(cluster, col), col))
              : __float2half(0);
    }
    const half_rounding norm = rounding.lengths(warp_team());
    if (lane_index() != 0) return;
    constexpr float of_padding = 1e38F;
    const double lost = fmin(norm.lost, std::numeric_limits<double>::infinity());  // Never NaN.
    own.norms[cluster] = {
        cluster < centroids.rows ? static_cast<float>(norm.rounded * norm.rounded / 2) : of_padding,
        __double2float_ru(norm.rounded), __double2float_ru(lost),
        __double2float_ru(fmax(lost - centroid_extremes::worst_loss * norm.rounded, 0.0))};
  }
};

}  // namespace paraxis::detail::cuda
