#pragma once

#include <cstdint>
#include <limits>

#include "paraxis/kmeans/batched/lockstep_fit.hpp"
#include "paraxis/kmeans/cuda/half_filter.cuh"

// The FP16 filter for many fits of few centroids, with the bounds of half_table.cuh. A fit's centroids stay
// in the L1 cache, and a row's candidates among all of them in the registers of four lanes.
namespace paraxis::detail::cuda {

/// The label of a row that has several candidates.
inline constexpr int in_doubt = -2;

/// The lanes that share a row. Each has a quarter of the centroids, and meets a run of them at a time.
inline constexpr int quad_lanes = 4;
inline constexpr int run_centroids = group_centroids / quad_lanes;
static_assert(most_lockstep_clusters <= quad_lanes * 64, "a lane's candidates are the bits of one word");

/// What the filter reads and writes for one fit, and for the others after it. A fit is small, so its indices
/// fit in an int.
struct filter_arrays {
  uint4* rows;
  float* reaches;
  uint4* centroids;
  centroid_bounds* bounds;
  std::uint64_t* candidates;  ///< For a row in doubt, each lane's: a bit for each centroid of its quarter.
  int padded_rows;
  int padded_clusters;
  int slabs;

  [[nodiscard]] __device__ filter_arrays of(index_t fit) const {
    filter_arrays own = *this;
    own.rows += fit * padded_rows * slabs * slab_vectors;
    own.reaches += fit * padded_rows;
    own.centroids += fit * padded_clusters * slabs * slab_vectors;
    own.bounds += fit * padded_clusters;
    own.candidates += fit * padded_rows * quad_lanes;
    return own;
  }

  [[nodiscard]] __device__ unsigned quarter() const {
    return static_cast<unsigned>(padded_clusters) / quad_lanes;
  }

  /// The first slab of the rows from `first` on.
  [[nodiscard]] __device__ const uint4* rows_from(unsigned first) const {
    return rows + (first / panel_rows * slabs * panel_rows + first % panel_rows) * slab_vectors;
  }
};

struct alignas(16) run_bounds {
  float lows[run_centroids];
  float sizes[run_centroids];
  float largest_size;
  float largest_width;
};

/// One row's candidates among the centroids that a lane has met, which it does from the last to the first.
struct running_shortlist {
  std::uint64_t members = 0;
  float low = std::numeric_limits<float>::infinity();   ///< The least lower bound.
  float high = std::numeric_limits<float>::infinity();  ///< At least the least upper bound.

  /// `low_of(j)` is a centroid's lower bound, and no upper bound is more than `margin` above its own.
  __device__ void add_run(const auto& low_of, float margin) {
    float least = low_of(0);
#pragma unroll
    for (int j = 1; j < run_centroids; ++j) least = fminf(least, low_of(j));
    lower_high(__fadd_ru(least, margin));
    low = fminf(low, least);
    std::uint32_t signs = 0;
#pragma unroll
    for (int j = run_centroids - 1; j >= 0; --j)
      signs = __funnelshift_l(__float_as_uint(high - low_of(j)), signs, 1);
    members = members << run_centroids | (signs ^ 0xffffU);
  }

  __device__ void lower_high(float bound) {
    high = fminf(high, bound);
    if (low > high) members = 0;
  }
};

/// A warp's 32 rows, of which each lane has four. `IsShort` rows fill no more than half a slab.
template <bool IsShort>
class filter_tile {
 public:
  __device__ filter_tile(const filter_arrays& arrays, unsigned first)
      : arrays_(arrays), rows_(arrays.rows_from(first)), own_row_(first + lane_index() / quad_lanes) {
#pragma unroll
    for (int i = 0; i < 4; ++i) reaches_[i] = __ldg(arrays.reaches + own_row_ + 8 * i);
    if constexpr (IsShort) {
      // Only two lanes of a quad have columns, in two steps. The other two take over their second steps.
      const unsigned lane = lane_index();
      for (int i = 0; i < 2; ++i)
        short_rows_[i] = __ldg(rows_ + (2 * i + lane / 2 % 2) * warp_size + (lane & ~2U));
    }
  }

  /// Meets one run of each quarter.
  __device__ void add_run(unsigned run, const run_bounds& bounds) {
    products sums;
    const auto low_of = [&](int i, int j) -> float& { return sums[i / 2][j / 2][i % 2 * 2 + j % 2]; };
#pragma unroll
    for (int j = 0; j < run_centroids; ++j) {
#pragma unroll
      for (int i = 0; i < 4; ++i) low_of(i, j) = fmaf(-reaches_[i], bounds.sizes[j], bounds.lows[j]);
    }
    multiply(run, sums);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      lists_[i].add_run([&](int j) { return low_of(i, j); },
                        __fmaf_ru(2 * reaches_[i], bounds.largest_size, bounds.largest_width));
    }
  }

  /// Labels the rows that have one candidate. Lane i of a quad writes the label of its row i.
  __device__ void write(int* labels, unsigned rows) {
    constexpr unsigned one_candidate = 1U << 16U;  // Their count is added up above the sum of their numbers.
    const unsigned place = lane_index() % quad_lanes;
    unsigned own = 0;
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      running_shortlist& list = lists_[i];
      const float pair = fminf(list.high, __shfl_xor_sync(whole_warp, list.high, 1));
      list.lower_high(fminf(pair, __shfl_xor_sync(whole_warp, pair, 2)));
      const unsigned last = place * arrays_.quarter() + 63 - __clzll(static_cast<long long>(list.members));
      unsigned tally = __popcll(list.members) * (one_candidate + last);
      for (int gap = 1; gap < quad_lanes; gap *= 2) tally += __shfl_xor_sync(whole_warp, tally, gap);
      if (tally / one_candidate != 1)
        arrays_.candidates[(own_row_ + 8 * i) * quad_lanes + place] = list.members;
      if (place == i) own = tally;
    }
    if (const unsigned row = own_row_ + 8 * place; row < rows)
      labels[row] = own / one_candidate == 1 ? static_cast<int>(own % one_candidate) : in_doubt;
  }

 private:
  using products = float[2][run_centroids / 2][4];

  /// The first of the eight that this lane supplies, which are every other one.
  [[nodiscard]] __device__ const uint4* own_centroid(unsigned run) const {
    const unsigned lane = lane_index();
    return arrays_.centroids +
           (lane / 8 * arrays_.quarter() + run * run_centroids + lane / 4 % 2) * slab_vectors;
  }

  __device__ void multiply(unsigned run, products& sums) const requires IsShort {
    const unsigned lane = lane_index();
    const uint2* const b = reinterpret_cast<const uint2*>(own_centroid(run) + lane % 2) + lane / 2 % 2;
#pragma unroll
    for (int j = 0; j < run_centroids / 2; ++j) {
      const uint2 step = __ldg(b + 4 * j * slab_vectors);
      for (int i = 0; i < 2; ++i) mma_f16(sums[i][j], short_rows_[i], step.x, step.y);
    }
  }

  __device__ void multiply(unsigned run, products& sums) const requires(!IsShort) {
    const uint4* a = rows_ + lane_index();
    const uint4* b = own_centroid(run) + lane_index() % quad_lanes;
    int slabs_left = arrays_.slabs;
#pragma unroll 1
    do {
      uint4 steps[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) steps[i] = __ldg(a + i * warp_size);
#pragma unroll
      for (int j = 0; j < run_centroids / 2; ++j) {
        const uint4 pair = __ldg(b + 2 * j * slab_vectors);
        for (int i = 0; i < 2; ++i) mma_f16(sums[i][j], steps[2 * i], pair.x, pair.y);
        for (int i = 0; i < 2; ++i) mma_f16(sums[i][j], steps[2 * i + 1], pair.z, pair.w);
      }
      a += panel_rows * slab_vectors;
      b += arrays_.padded_clusters * slab_vectors;
    } while (--slabs_left > 0);
  }

  const filter_arrays& arrays_;
  const uint4* rows_;
  unsigned own_row_;
  uint4 short_rows_[2];
  float reaches_[4];
  running_shortlist lists_[4];
};

/// The whole block must call this. The runs that a quad meets together are adjacent, and so in different
/// banks.
__device__ inline void share_bounds(const filter_arrays& arrays, run_bounds* runs) {
  const warp_team team(run_centroids);
  for (unsigned cluster = threadIdx.x; cluster < arrays.padded_clusters; cluster += blockDim.x) {
    const centroid_bounds bounds = arrays.bounds[cluster];
    run_bounds& run =
        runs[cluster % arrays.quarter() / run_centroids * quad_lanes + cluster / arrays.quarter()];
    run.lows[team.rank()] = bounds.low;
    run.sizes[team.rank()] = bounds.size;
    const float size = team_max(team, bounds.size);
    const float width = team_max(team, bounds.width);
    if (team.rank() == 0) run.largest_size = size, run.largest_width = width;
  }
  __syncthreads();
}

// A block's threads, and a multiprocessor's blocks. More warps with long rows would push each other's rows,
// and the centroids, out of the L1 cache.
template <bool IsShort>
inline constexpr int lockstep_threads = IsShort ? 256 : 384;
template <bool IsShort>
inline constexpr int lockstep_blocks = IsShort ? 2 : 1;

/// So many blocks share each fit's rows.
template <class T, bool IsShort>
__global__ void __launch_bounds__(lockstep_threads<IsShort>, lockstep_blocks<IsShort>)
    lockstep_filter_kernel(const lockstep_fit<T>* fits, fit_phase up_to, unsigned blocks,
                           filter_arrays first_fit) {
  __shared__ run_bounds runs[most_lockstep_clusters / run_centroids];
  const unsigned fit = blockIdx.x / blocks;
  if (fits[fit].phase > up_to) return;
  const filter_arrays arrays = first_fit.of(fit);
  share_bounds(arrays, runs);

  const auto rows = static_cast<unsigned>(fits[fit].table.rows());
  const run_bounds* const own_runs = runs + lane_index() % quad_lanes;
  const unsigned step = blocks * lockstep_threads<IsShort>;
  for (unsigned first = blockIdx.x % blocks * lockstep_threads<IsShort> + warp_index() * warp_size;
       first < rows; first += step) {
    if (first + step < rows) {
      const uint4* const next = arrays.rows_from(first + step) + lane_index() * slab_vectors;
#pragma unroll 1
      for (int slab = 0; slab < arrays.slabs; ++slab) prefetch(next + slab * panel_rows * slab_vectors);
      prefetch(arrays.reaches + first + step);
    }
    filter_tile<IsShort> tile(arrays, first);
#pragma unroll 1
    for (unsigned run = arrays.quarter() / run_centroids; run-- > 0;)
      tile.add_run(run, own_runs[run * quad_lanes]);
    tile.write(fits[fit].labels, rows);
  }
}

}  // namespace paraxis::detail::cuda
