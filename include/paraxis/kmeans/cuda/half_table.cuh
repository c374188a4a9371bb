#pragma once

#include <cuda_fp16.h>

#include <limits>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/kmeans/cluster_table.hpp"

// Rows and centroids rounded to FP16 for the tensor cores, with bounds on the error.
//
// With x and c measured from the table's centre, the nearest centroid has the least |c|^2 / 2 - x.c. The
// product of the rounded x' and c' is off by at most |x - x'| |c| + |x'| |c - c'|, and the tensor cores' sums
// by a further gamma |x'| |c'|. A row's `reach` times a centroid's `size` bounds all three together.
namespace paraxis::detail::cuda {

inline constexpr int slab_cols = 32;
inline constexpr int slab_vectors = slab_cols * sizeof(__half) / sizeof(uint4);  ///< In one row.
inline constexpr int panel_rows = 256;
inline constexpr int panel_centroids = 128;

/// The typical relative error of a vector rounded to FP16. Any value would be correct, but this one makes the
/// bound tight.
inline constexpr double usual_loss = 0x1p-12;

/// gamma, the relative error bound of a dot product. Tensor cores truncate instead of rounding, which doubles
/// the usual bound.
constexpr double summing_error(index_t cols) {
  return static_cast<double>(cols + 16) * 0x1p-23;
}

/// Rounds one vector to FP16, and accumulates the squared norms of the exact vector, the rounded one and the
/// error.
struct half_rounding {
  double exact = 0;
  double rounded = 0;
  double lost = 0;

  template <class T>
  __device__ __half add(const cluster_table<T>& table, T value, index_t col) {
    constexpr double clear_of_subnormals = 1024;
    constexpr float largest_half = 65504;
    const double framed = (value - table.centre[col]) * table.scale * clear_of_subnormals;
    const __half near = __float2half(fminf(fmaxf(static_cast<float>(framed), -largest_half), largest_half));
    const double kept = __half2float(near);
    exact += framed * framed;
    rounded += kept * kept;
    lost += (framed - kept) * (framed - kept);
    return near;
  }

  /// The three norms, reduced over a team.
  [[nodiscard]] __device__ half_rounding lengths(const warp_team& team) const {
    return {sqrt(team_sum(team, exact)), sqrt(team_sum(team, rounded)), sqrt(team_sum(team, lost))};
  }
};

/// A warp rounds 16 rows. The layout is by panel, slab and 16 rows, and then in `mma` fragment order.
template <class T, class Stored>
struct round_rows {
  cluster_table<T> table;
  matrix_ref<const Stored> stored;  ///< The table's values.
  index_t slabs;
  uint4* halves;
  float* reaches;

  __device__ void operator()(index_t thread) const {
    const index_t first = thread / warp_size * 16;
    const int lane = lane_index();
    const index_t rows[2] = {first + lane / 4, first + lane / 4 + 8};
    half_rounding roundings[2];
    for (index_t slab = 0; slab < slabs; ++slab) {
      const index_t line = (first / panel_rows * slabs + slab) * panel_rows + first % panel_rows;
      for (int step = 0; step < 2; ++step) {
        alignas(uint4) __half fragment[8];
#pragma unroll
        for (int i = 0; i < 8; ++i) {
          const int side = i / 2 % 2;
          const index_t col = slab * slab_cols + lane % 4 * 8 + step * 4 + i / 4 * 2 + i % 2;
          fragment[i] =
              rows[side] < table.rows() && col < table.cols()
                  ? roundings[side].add(table, table.normalised(stored(rows[side], col), rows[side]), col)
                  : __float2half(0);
        }
        halves[line * slab_vectors + step * warp_size + lane] = *reinterpret_cast<const uint4*>(fragment);
      }
    }
    const double gamma = summing_error(table.cols());
    for (int side = 0; side < 2; ++side) {
      const half_rounding length = roundings[side].lengths(warp_team(4));
      if (lane % 4 == 0)
        reaches[rows[side]] = __double2float_ru(
            (length.lost * (1 + gamma) + length.rounded * (usual_loss + gamma)) * (1 + 2 * gamma));
    }
  }
};

/// A lower bound on a centroid's |c|^2 / 2, and its factor in the error bound of a product.
struct alignas(16) centroid_bounds {
  float low;
  float width;  ///< How far above `low` the true value may be, after such rounding.
  float size;
};

/// A warp rounds a centroid, and negates it. The layout is by slab, centroid and column.
template <class T>
struct round_centroids {
  cluster_table<T> table;
  matrix_ref<const T> centroids;
  index_t slabs;
  index_t padded_count;
  __half* halves;
  centroid_bounds* bounds;

  __device__ void operator()(index_t thread) const {
    const index_t cluster = thread / warp_size;
    half_rounding rounding;
    for (index_t slab = 0; slab < slabs; ++slab) {
      const index_t col = slab * slab_cols + lane_index();
      halves[(slab * padded_count + cluster) * slab_cols + lane_index()] =
          cluster < centroids.rows && col < centroids.cols
              ? __hneg(rounding.add(table, centroids(cluster, col), col))
              : __float2half(0);
    }
    const half_rounding length = rounding.lengths(warp_team());
    if (lane_index() == 0) bounds[cluster] = bounds_of(cluster, length);
  }

  [[nodiscard]] __device__ centroid_bounds bounds_of(index_t cluster, const half_rounding& length) const {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    if (cluster >= centroids.rows) return {infinity, 0, 0};
    const double half_square = length.exact * length.exact / 2;
    if (!(half_square < 1e30)) return {-infinity, infinity, 0};
    const double slack = half_square * (summing_error(centroids.cols) + 0x1p-21) + 1e-36;
    return {static_cast<float>(half_square - slack), __double2float_ru(2 * slack),
            __double2float_ru(fmax(fmax(length.exact, length.rounded), length.lost / usual_loss))};
  }
};

}  // namespace paraxis::detail::cuda
