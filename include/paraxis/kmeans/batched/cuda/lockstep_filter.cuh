#pragma once

#include <cstdint>
#include <limits>

#include "paraxis/kmeans/batched/cuda/filter_arrays.cuh"
#include "paraxis/kmeans/cuda/half_filter.cuh"

// The FP16 filter for many fits of few centroids, which stay in the L1 cache. Scores are positive, and so are
// compared as integers, which Hopper does three at a time.
namespace paraxis::detail::cuda {

/// The label of a row that has several candidates.
inline constexpr int in_doubt = -2;

/// What a block knows of its fit's centroids.
struct alignas(16) shared_norms {
  float terms[most_lockstep_clusters];
  centroid_extremes extremes;

  /// The whole block must call this.
  __device__ void load(const filter_arrays& arrays) {
    if (threadIdx.x == 0) extremes = {};
    __syncthreads();
    for (unsigned cluster = threadIdx.x; cluster < arrays.padded_clusters; cluster += blockDim.x) {
      const centroid_norms own = arrays.norms[cluster];
      terms[cluster] = own.term;
      raise(extremes.length, own.length);
      raise(extremes.lost, own.lost);
      raise(extremes.excess, own.excess);
    }
    __syncthreads();
  }

  __device__ static void raise(float& largest, float value) {
    const int bits = team_max(warp_team(), __float_as_int(value));
    if (lane_index() == 0) atomicMax(reinterpret_cast<int*>(&largest), bits);
  }
};

/// A tile of rows, of which each lane scores four and decides one. A lane keeps only a row's least score in
/// each group and in each place. `IsShort` rows have one step.
template <bool IsShort>
class filter_tile : lockstep_tile {
 public:
  __device__ filter_tile(const filter_arrays& arrays, unsigned first)
      : arrays_(arrays),
        rows_(arrays.tile_from(first) + lane_index()),
        centroids_(arrays.centroids + lane_index()),
        own_row_(first + lane_index() / quad_lanes + 8 * quad_lane()),
        bounds_(arrays.bounds[own_row_]) {
    asm("" : "+l"(centroids_));  // Or the compiler keeps each load's address in registers, and spills.
    if constexpr (IsShort) short_rows_[0] = __ldg(rows_), short_rows_[1] = __ldg(rows_ + warp_size);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      row_terms_[i] = __shfl_sync(whole_warp, row_term(bounds_.length), i, quad_lanes);
#pragma unroll
      for (int j = 0; j < places; ++j) by_place_[i][j] = by_group_[i][j] = std::numeric_limits<int>::max();
    }
  }

  /// Meets this group and the next.
  __device__ void add_pair(int first_group, const shared_norms& norms) {
    const float* const terms = norms.terms + first_group * group + quad_lane() * places;
    const uint4* const centroids = centroids_ + arrays_.vectors_before(first_group * group);
    if constexpr (IsShort) {
#pragma unroll
      for (int two = 0; two < places / 2; ++two) {
        products scores = {};
        add_terms(scores, terms + 2 * two);
        multiply(scores, short_rows_, __ldg(centroids + two * warp_size));
        keep_least(scores, first_group, 2 * two);
      }
    } else {
      // The terms come last, so that the steps' errors are only those of the product.
      products scores[places / 2] = {};
      multiply_steps(scores, centroids);
#pragma unroll
      for (int two = 0; two < places / 2; ++two) {
        add_terms(scores[two], terms + 2 * two);
        keep_least(scores[two], first_group, 2 * two);
      }
    }
  }

  /// Labels the rows that have one candidate.
  __device__ void write(int* labels, unsigned rows, const centroid_extremes& extremes) const {
    const float gamma = IsShort ? 0 : static_cast<float>(summing_error(arrays_.steps * step_cols));
    const int own_limit = __float_as_int(bounds_.limit(__int_as_float(own_least()), extremes, gamma));
    std::uint32_t far_places = 0;
    std::uint32_t far_groups = 0;
#pragma unroll
    for (int i = 3; i >= 0; --i) {
      const int limit = __shfl_sync(whole_warp, own_limit, i, quad_lanes);
#pragma unroll
      for (int j = places - 1; j >= 0; --j) {
        far_places = __funnelshift_l(limit - by_place_[i][j], far_places, 1);
        far_groups = __funnelshift_l(limit - by_group_[i][j], far_groups, 1);
      }
    }
    const candidate_grid grid{transposed(~far_places), transposed(~far_groups)};
    if (own_row_ >= rows) return;
    labels[own_row_] = grid.is_single() ? grid.only() : in_doubt;
    if (!grid.is_single()) arrays_.candidates[own_row_] = grid;
  }

 private:
  static_assert(places == most_groups);

  /// Two places of two groups: by group, 16 rows, and then as `mma` leaves them.
  using products = float[2][2][4];

  [[nodiscard]] __device__ static unsigned quad_lane() {
    return threadIdx.x % quad_lanes;
  }

  [[nodiscard]] __device__ static float& score(products& scores, int row, int side, int place) {
    return scores[side][row / 2][row % 2 * 2 + place];
  }

  __device__ void add_terms(products& scores, const float* terms) const {
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      const float both = row_terms_[i / 4] + terms[i / 2 % 2 * group + i % 2];
      float& own = score(scores, i / 4, i / 2 % 2, i % 2);
      own = IsShort ? both : own + both;
    }
  }

  __device__ static void multiply(products& scores, const uint4* rows, const uint4& centroids) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      mma_f16(scores[0][i], rows[i], centroids.x, centroids.y);
      mma_f16(scores[1][i], rows[i], centroids.z, centroids.w);
    }
  }

  __device__ void multiply_steps(products (&scores)[places / 2], const uint4* centroids) const {
    const uint4* rows = rows_;
    int steps_left = arrays_.steps;
#pragma unroll 1
    do {
      uint4 two_steps[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) two_steps[i] = __ldg(rows + i * warp_size);
#pragma unroll
      for (int i = 0; i < 8; ++i)
        multiply(scores[i % 4], two_steps + i / 4 * 2, __ldg(centroids + i * warp_size));
      rows += 4 * warp_size;
      centroids += 8 * warp_size;
    } while ((steps_left -= 2) > 0);
  }

  __device__ void keep_least(products& scores, int first_group, int first_place) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const auto bits = [&](int side, int place) { return __float_as_int(score(scores, i, side, place)); };
#pragma unroll
      for (int j = 0; j < 2; ++j) {
        int& of_place = by_place_[i][first_place + j];
        int& of_group = by_group_[i][first_group + j];
        of_place = __vimin3_s32(of_place, bits(0, j), bits(1, j));
        of_group = __vimin3_s32(of_group, bits(j, 0), bits(j, 1));
      }
    }
  }

  /// The least score of the row that this lane decides.
  [[nodiscard]] __device__ int own_least() const {
    int least[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      least[i] = min(by_group_[i][0], by_group_[i][1]);
#pragma unroll
      for (int j = 2; j < most_groups; j += 2)
        least[i] = __vimin3_s32(least[i], by_group_[i][j], by_group_[i][j + 1]);
    }
    const auto trade = [](int low, int high, unsigned gap) {
      const bool keeps_high = (quad_lane() & gap) != 0;
      return min(keeps_high ? high : low, __shfl_xor_sync(whole_warp, keeps_high ? low : high, gap));
    };
    const int upper = trade(least[0], least[1], 1);
    return trade(upper, trade(least[2], least[3], 1), 2);
  }

  /// Byte i of a quad's lane j becomes byte j of its lane i.
  [[nodiscard]] __device__ static std::uint32_t transposed(std::uint32_t bytes) {
    bytes = __byte_perm(bytes, __shfl_xor_sync(whole_warp, bytes, 1), quad_lane() % 2 == 0 ? 0x6240 : 0x3715);
    return __byte_perm(bytes, __shfl_xor_sync(whole_warp, bytes, 2), quad_lane() < 2 ? 0x5410 : 0x3276);
  }

  const filter_arrays& arrays_;
  const uint4* rows_;
  const uint4* centroids_;
  unsigned own_row_;
  row_bounds bounds_;
  uint4 short_rows_[2];
  float row_terms_[4];
  int by_place_[4][places];
  int by_group_[4][most_groups];
};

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
  __shared__ shared_norms norms;
  const unsigned fit = blockIdx.x / blocks;
  if (fits[fit].phase > up_to) return;
  if constexpr (IsShort) first_fit.steps = 1;  // Now a constant.
  const filter_arrays arrays = first_fit.of(fit);
  norms.load(arrays);

  const auto rows = static_cast<unsigned>(fits[fit].table.rows());
  const unsigned stride = blocks * lockstep_threads<IsShort>;
  for (unsigned first = blockIdx.x % blocks * lockstep_threads<IsShort> + warp_index() * warp_size;
       first < rows; first += stride) {
    if (first + stride < rows) {
      const uint4* const next = arrays.tile_from(first + stride) + lane_index() * filter_arrays::step_vectors;
#pragma unroll 1
      for (int step = 0; step < arrays.steps; ++step) prefetch(next + step * 2 * warp_size);
      prefetch(arrays.bounds + first + stride + lane_index());
    }
    filter_tile<IsShort> tile(arrays, first);
#pragma unroll
    for (int group = 0; group < lockstep_tile::most_groups; group += 2) {
      if (group == 0 || group * lockstep_tile::group < arrays.padded_clusters) tile.add_pair(group, norms);
    }
    tile.write(fits[fit].labels, rows, norms.extremes);
  }
}

}  // namespace paraxis::detail::cuda
