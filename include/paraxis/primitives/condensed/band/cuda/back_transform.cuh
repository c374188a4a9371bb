#pragma once

#include <cuda_pipeline_primitives.h>

#include <algorithm>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/primitives/condensed/band/kernels.hpp"

// Applies the chase's reflectors. A block takes a strip of columns, a lane a column, and a warp a position.
//
// From the last sweep to the first, a position's reflectors slide up the strip a row at a time, so a lane
// keeps those rows in registers. In each round a warp takes in a level of rows and puts out the level below,
// which the next position's warp takes in a round later.
namespace paraxis::detail::cuda {

template <class R>
inline constexpr int most_sliding_warps = sizeof(R) == 8 ? 12 : 16;

template <class R>
struct alignas(16) sliding_memory {
  R reflectors[band_width][band_width];
  R rows[band_width][band_width + 1];
};

template <class R>
class sliding_window {
 public:
  __device__ sliding_window(const chase_job<R>& job, const matrix_ref<R>& target)
      : job_(job),
        memory_(shared_memory<sliding_memory<R>>()[threadIdx.x / warp_size]),
        strip_(&target(1 + lane_index(), index_t{blockIdx.x} * warp_size)),
        stride_(target.col_stride),
        rows_(static_cast<int>(target.rows) - 1 - lane_index()),
        cols_(static_cast<int>(target.cols - index_t{blockIdx.x} * warp_size)) {}

  __device__ void run_round(int position, int level) {
    if (level == job_.positions() - 1) {
#pragma unroll
      for (R& entry : window_) entry = 0;
    }
    load(job_.tile(position, level), level);
#pragma unroll 2
    for (int sweep = band_width - 1; sweep >= 0; --sweep)
      slide(memory_.reflectors[sweep], memory_.rows[sweep][lane_index()]);
    store(level + 1);
    if (level > position) return;
#pragma unroll
    for (int i = 0; i < band_width; ++i) memory_.rows[i][lane_index()] = window_[i];
    store(level);
  }

 private:
  /// The window takes `row` in at the top, and leaves its bottom row there.
  __device__ void slide(const R* reflector, R& row) {
    const R entering = row;
    row = window_[band_width - 1];
    R u[band_width];
    R sums[4] = {};
#pragma unroll
    for (int i = band_width - 1; i >= 0; --i) {
      u[i] = reflector[i];
      window_[i] = i > 0 ? window_[i - 1] : entering;
      sums[i % 4] += u[i] * window_[i];
    }
    const R along = sums[0] + sums[1] + (sums[2] + sums[3]);
#pragma unroll
    for (int i = band_width - 1; i >= 0; --i) window_[i] -= along * u[i];
  }

  __device__ void load(const R* reflectors, int level) const {
    const bool has_row = level * band_width < rows_;
#pragma unroll
    for (int i = 0; i < band_width; ++i) {
      copy_soon(memory_.reflectors[i][lane_index()], reflectors + i * band_width + lane_index(), true);
      copy_soon(memory_.rows[lane_index()][i], strip_ + i * stride_ + level * band_width,
                has_row && i < cols_);
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
  }

  __device__ static void copy_soon(R& to, const R* from, bool exists) {
    if (exists) {
      __pipeline_memcpy_async(&to, from, sizeof(R));
    } else {
      to = 0;
    }
  }

  __device__ void store(int level) const {
    __syncwarp();
#pragma unroll 8
    for (int i = 0; i < band_width; ++i) {
      if (level * band_width < rows_ && i < cols_)
        strip_[i * stride_ + level * band_width] = memory_.rows[lane_index()][i];
    }
    __syncwarp();
  }

  const chase_job<R>& job_;
  sliding_memory<R>& memory_;
  R* strip_;  // From this lane's row of level 0.
  index_t stride_;
  int rows_;
  int cols_;
  R window_[band_width];
};

/// Warp w starts two rounds after warp w - 1. All the warps give a pass over their positions equally many
/// rounds, so that they keep that distance.
template <class R>
__global__ void __launch_bounds__(most_sliding_warps<R>* warp_size, 1)
    slide_kernel(const __grid_constant__ chase_job<R> job, matrix_ref<R> target) {
  const int warps = blockDim.x / warp_size;
  const int warp = warp_index();
  const int positions = job.positions();
  const auto rounds_of = [&](int first) { return max(positions - first, 2 * warps); };
  int rounds = 2 * (warps - 1);
  for (int first = 0; first < positions; first += warps) rounds += rounds_of(first);

  sliding_window<R> window(job, target);
  for (int first = 0, round = -2 * warp; rounds > 0; --rounds) {
    const int level = positions - 1 - round;
    if (round >= 0 && level >= first + warp) window.run_round(first + warp, level);
    if (++round == rounds_of(first)) {
      first += warps;
      round = 0;
    }
    __syncthreads();
  }
}

template <class R>
void apply_chase(const executor& k, const chase_job<R>& job, const matrix_ref<R>& target) {
  const session& gpu = k.gpu();
  const int warps = std::min(static_cast<int>(gpu.limits().shared_bytes / sizeof(sliding_memory<R>)),
                             +most_sliding_warps<R>);
  const launch_shape shape{ceil_div(target.cols, warp_size), warps * warp_size,
                           warps * sizeof(sliding_memory<R>)};
  reserve_shared_memory(gpu, slide_kernel<R>);
  launch(gpu, slide_kernel<R>, shape, job, target);
}

}  // namespace paraxis::detail::cuda
