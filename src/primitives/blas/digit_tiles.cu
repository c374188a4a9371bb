// Products of panels of digits. A block takes one tile of the lower triangle, over one segment of the slabs.

#include "paraxis/primitives/blas/cuda/digit_tiles.cuh"

#include <cuda_pipeline.h>

#include <algorithm>
#include <cstdint>

#include "paraxis/backend/cuda/hopper.cuh"
#include "paraxis/core/partition.hpp"
#include "paraxis/primitives/blas/cuda/digit_block.cuh"
#include "paraxis/primitives/blas/cuda/syrk_partials.cuh"

namespace paraxis::detail::cuda {
namespace {

constexpr int side = digit_fragment::width;
using slab_pair = digit_slab[2];

struct tile_plan {
  matrix_ref<const digit_slab> digits;
  matrix_ref<unsigned long long> sums;
  partition segments{};

  [[nodiscard]] constexpr index_t tiles() const { return digits.rows * (digits.rows + 1) / 2; }
  [[nodiscard]] __device__ cell tile() const { return triangle_cell(blockIdx.x % tiles()); }
  [[nodiscard]] __device__ index_t segment() const { return blockIdx.x / tiles(); }
  [[nodiscard]] __device__ int count() const { return static_cast<int>(segments.size(segment())); }
  [[nodiscard]] __device__ const digit_slab* slabs(index_t panel) const {
    return &digits(panel, segments.first(segment()));
  }

  template <class Engine>
  __device__ void add_sums(const Engine& engine) const {
    const cell at = tile();
    unsigned long long* corner = &sums(at.row * digit_slab::width, at.col * digit_slab::width);
    const auto height = static_cast<int>(sums.rows - at.row * digit_slab::width);
    const auto stride = static_cast<int>(sums.row_stride);
    const bool is_diagonal = at.row == at.col;
    engine.for_each_sum([&](int row, int col, std::int64_t sum) {
      if (row < height && (col < row || !is_diagonal))
        atomicAdd(corner + row * stride + col, static_cast<unsigned long long>(sum));
    });
  }
};

// Any card.

/// A block's products of two panels: each of its warps has 64 x 32 of them.
class tile_engine {
 public:
  __device__ void add(const digit_slab& left, const digit_slab& right) {
#pragma unroll 1
    for (int run = 0; run < digit_slab::runs; run += digit_fragment::runs) {
      const digit_fragment rights[] = {digit_fragment::right(right, run, first_col()),
                                       digit_fragment::right(right, run, first_col() + side)};
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const auto lefts = digit_fragment::left(left, run, first_row() + i * side);
        blocks_[i][0].add(lefts, rights[0]);
        blocks_[i][1].add(lefts, rights[1]);
      }
    }
  }

  template <class Visit>
  __device__ void for_each_sum(Visit visit) const {
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      blocks_[i / 2][i % 2].for_each_sum([&](int row, int col, std::int64_t sum) {
        visit(first_row() + i / 2 * side + row, first_col() + i % 2 * side + col, sum);
      });
    }
  }

 private:
  __device__ static int first_row() {
    return static_cast<int>(threadIdx.x / warp_size / 4) * 4 * side;
  }
  __device__ static int first_col() {
    return static_cast<int>(threadIdx.x / warp_size % 4) * 2 * side;
  }

  digit_block blocks_[4][2];
};

/// Starts the block's copy of a slab to shared memory.
__device__ void copy_slab(const digit_slab& from, digit_slab& to) {
#pragma unroll
  for (int i = 0; i < sizeof(digit_slab) / sizeof(uint4); i += block_threads) {
    __pipeline_memcpy_async(reinterpret_cast<uint4*>(&to) + i + threadIdx.x,
                            reinterpret_cast<const uint4*>(&from) + i + threadIdx.x, sizeof(uint4));
  }
}

constexpr int most_stages = 3;

__global__ void __launch_bounds__(block_threads, 1) tile_kernel(const __grid_constant__ tile_plan plan) {
#if __CUDA_ARCH__ >= 800
  constexpr int stages = most_stages;
#else
  constexpr int stages = 2;
#endif
  const digit_slab* left = plan.slabs(plan.tile().row);
  const digit_slab* right = plan.slabs(plan.tile().col);
  const int count = plan.count();
  slab_pair* ring = shared_memory<slab_pair>();
  const auto fetch = [&](int slab) {
    if (slab < count) {
      copy_slab(left[slab], ring[slab % stages][0]);
      copy_slab(right[slab], ring[slab % stages][1]);
    }
    __pipeline_commit();
  };
  tile_engine engine;
  for (int slab = 0; slab < stages - 1; ++slab) fetch(slab);
  for (int slab = 0; slab < count; ++slab) {
    __pipeline_wait_prior(stages - 2);
    __syncthreads();
    fetch(slab + stages - 1);
    engine.add(ring[slab % stages][0], ring[slab % stages][1]);
  }
  plan.add_sums(engine);
}

// Hopper. One thread feeds a ring by bulk copies, and two warpgroups take half of the tile each. While one of
// them loads its registers, the other has the tensor cores.

constexpr int wgmma_threads = 3 * warpgroup_threads;

struct slab_ring {
  static constexpr int slots = 6;

  slab_pair slabs[slots];
  std::uint64_t barriers[slots][2];
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

__device__ mbarrier filled(const slab_ring& ring, int slab) {
  return {shared_address(&ring.barriers[slab % ring.slots][0])};
}

__device__ mbarrier emptied(const slab_ring& ring, int slab) {
  return {shared_address(&ring.barriers[slab % ring.slots][1])};
}

/// A warpgroup's products of two panels: each of its warps has 16 x 128 of them.
class wgmma_engine {
 public:
  __device__ explicit wgmma_engine(int warp) : first_row_(warp * side) {}

  __device__ void add(const digit_slab& left, const digit_slab& right) {
    const digit_fragment lefts[] = {digit_fragment::left(left, 0, first_row_),
                                    digit_fragment::left(left, digit_fragment::runs, first_row_)};
    wgmma_accumulator::begin();
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const auto operand = [&](int digit) {
        return wgmma_operand(shared_address(right.digits[i * digit_fragment::runs][digit]),
                             2 * digit_slab::width);
      };
      mixed_.add(lefts[i].high, operand(1));
      high_.add(lefts[i].high, operand(0));
      low_.add(lefts[i].low, operand(1));
      mixed_.add(lefts[i].low, operand(0));
    }
    wgmma_accumulator::commit();
    high_.await_all();
    mixed_.await_all();
    low_.await_all();
  }

  template <class Visit>
  __device__ void for_each_sum(Visit visit) const {
#pragma unroll
    for (int i = 0; i < wgmma_byte_accumulator::count; ++i)
      visit(first_row_ + row_of_sum(i), col_of_sum(i),
            join_digits(high_.sums[i], mixed_.sums[i], low_.sums[i]));
  }

 private:
  int first_row_;
  wgmma_byte_accumulator high_{};
  wgmma_byte_accumulator mixed_{};
  wgmma_byte_accumulator low_{};
};

__device__ void produce(const tile_plan& plan, slab_ring& ring) {
  const digit_slab* panels[] = {plan.slabs(plan.tile().row), plan.slabs(plan.tile().col)};
  for (int slab = 0, count = plan.count(); slab < count; ++slab) {
    emptied(ring, slab).wait((slab / ring.slots + 1) % 2);
    filled(ring, slab).arrive_and_expect(sizeof(slab_pair));
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      bulk_copy(shared_address(&ring.slabs[slab % ring.slots][i]), panels[i] + slab, sizeof(digit_slab),
                filled(ring, slab));
    }
  }
}

__device__ __forceinline__ void consume(const tile_plan& plan, const slab_ring& ring, int warp) {
  wgmma_engine engine(warp);
#pragma unroll 1
  for (int slab = 0, count = plan.count(); slab < count; ++slab) {
    filled(ring, slab).wait(slab / ring.slots % 2);
    engine.add(ring.slabs[slab % ring.slots][0], ring.slabs[slab % ring.slots][1]);
    if (lane_index() == 0) emptied(ring, slab).arrive();
  }
  plan.add_sums(engine);
}

__global__ void __launch_bounds__(wgmma_threads, 1)
    wgmma_tile_kernel(const __grid_constant__ tile_plan plan) {
  constexpr int consumer_warps = 2 * warpgroup_threads / warp_size;
  slab_ring& ring = *shared_memory<slab_ring>();
  if (threadIdx.x < ring.slots) {
    filled(ring, threadIdx.x).init(1);
    emptied(ring, threadIdx.x).init(consumer_warps);
  }
  __syncthreads();
  if (const int warp = warp_index(); warp >= consumer_warps) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
    if (threadIdx.x == consumer_warps * warp_size) produce(plan, ring);
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
    consume(plan, ring, warp);
  }
}

#else

__global__ void __launch_bounds__(1) wgmma_tile_kernel(const __grid_constant__ tile_plan) {}

#endif

/// The segments that should finish soonest, in whole waves of blocks.
partition segment_slabs(index_t slabs, index_t tiles, index_t blocks_in_wave) {
  constexpr index_t overhead_in_slabs = 12;
  const auto cost = [&](index_t segments) {
    return ceil_div(tiles * segments, blocks_in_wave) * (ceil_div(slabs, segments) + overhead_in_slabs);
  };
  const index_t fewest = ceil_div(slabs, digit_slab::most_summed);
  index_t best = fewest;
  for (index_t segments = fewest + 1; segments < fewest + blocks_in_wave; ++segments) {
    if (cost(segments) < cost(best)) best = segments;
  }
  return partition::into(slabs, best, 1);
}

}  // namespace

void multiply_digits(const session& gpu, matrix_ref<const digit_slab> digits,
                     matrix_ref<unsigned long long> sums) {
  tile_plan plan{digits, sums};
  const auto run = [&](auto kernel, int threads, std::size_t shared_bytes) {
    plan.segments =
        segment_slabs(digits.cols, plan.tiles(), blocks_at_once(gpu, kernel, {0, threads, shared_bytes}));
    launch(gpu, kernel, {plan.tiles() * plan.segments.count(), threads, shared_bytes}, plan);
  };
  if (gpu.allows_fp64_tensor_cores() && is_compiled_for_hopper(wgmma_tile_kernel)) {
    run(wgmma_tile_kernel, wgmma_threads, sizeof(slab_ring));
  } else {
    run(tile_kernel, block_threads, std::min(most_stages * sizeof(slab_pair), gpu.limits().shared_bytes));
  }
}

}  // namespace paraxis::detail::cuda
