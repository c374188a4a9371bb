#pragma once

#include <cstdint>

#include "paraxis/kmeans/batched/lockstep_fit.hpp"
#include "paraxis/kmeans/cuda/rounding_bound.cuh"

// What the filter of fits in lockstep reads and writes. Its scores are those of rounding_bound.cuh: a row's
// term, plus a centroid's, less their product in FP16.
namespace paraxis::detail::cuda {

/// A warp multiplies a tile of rows by a pair of groups of centroids, a step of columns at a time.
struct lockstep_tile {
  static constexpr int rows = warp_size;
  static constexpr int step_cols = 16;
  static constexpr int quad_lanes = 4;  ///< That share a row. Each has four columns of a step.
  static constexpr int places = 8;      ///< A lane's centroids in each group.
  static constexpr int group = quad_lanes * places;
  static constexpr int pair = 2 * group;
  static constexpr int most_groups = 8;
  static_assert(most_groups * group == most_lockstep_clusters);

  /// Longer rows take two steps at once.
  static constexpr index_t steps_for(index_t cols) {
    return cols <= step_cols ? 1 : round_up(ceil_div(cols, step_cols), 2);
  }
};

/// The centroids that may be nearest a row: for each lane of its quad, these places of these groups.
struct alignas(8) candidate_grid {
  std::uint32_t places;  ///< A byte for each lane.
  std::uint32_t groups;

  [[nodiscard]] __device__ bool is_single() const { return __popc(places) + __popc(groups) == 2; }

  /// For a grid that is single.
  [[nodiscard]] __device__ int only() const {
    return lowest(groups) % lockstep_tile::most_groups * lockstep_tile::group + lowest(places);
  }

  /// The first candidate from `cluster` on, or `most_lockstep_clusters`.
  [[nodiscard]] __device__ int first_from(int cluster) const {
    std::uint32_t open = ~0U << cluster % lockstep_tile::group;
    for (int group = cluster / lockstep_tile::group; group < lockstep_tile::most_groups;
         ++group, open = ~0U) {
      open &= places & (groups >> group & 0x01010101U) * 0xffU;
      if (open != 0) return group * lockstep_tile::group + lowest(open);
    }
    return most_lockstep_clusters;
  }

  [[nodiscard]] __device__ static int lowest(std::uint32_t bits) { return __ffs(static_cast<int>(bits)) - 1; }
};

struct alignas(16) centroid_norms {
  float term;  ///< |c'|^2 / 2.
  float length;
  float lost;
  float excess;
};

/// A little over |x'|^2 / 2, which makes every score positive.
__device__ inline float row_term(float length) {
  return fmaf(0.55F * length, length, 1e-30F);
}

/// For one fit, and for the others after it. A fit is small, so its indices fit in an int.
struct filter_arrays {
  uint4* rows;  ///< By tile, step and 16 rows, and then in `mma` fragment order.
  row_bounds* bounds;
  uint4* centroids;  ///< Negated. By pair of groups, step, two places, lane and group.
  centroid_norms* norms;
  candidate_grid* candidates;  ///< Written for the rows in doubt.
  int padded_rows;
  int padded_clusters;
  int steps;

  static constexpr int step_vectors = lockstep_tile::step_cols * sizeof(__half) / sizeof(uint4);

  [[nodiscard]] __device__ filter_arrays of(index_t fit) const {
    filter_arrays own = *this;
    own.rows += fit * padded_rows * steps * step_vectors;
    own.bounds += fit * padded_rows;
    own.centroids += fit * padded_clusters * steps * step_vectors;
    own.norms += fit * padded_clusters;
    own.candidates += fit * padded_rows;
    return own;
  }

  /// Where a tile of rows, or a pair of groups, begins.
  [[nodiscard]] __device__ unsigned vectors_before(unsigned first) const {
    return first * steps * step_vectors;
  }
  [[nodiscard]] __device__ uint4* tile_from(unsigned row) const { return rows + vectors_before(row); }
};

}  // namespace paraxis::detail::cuda
