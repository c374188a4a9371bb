#pragma once

#include <cuda_pipeline.h>

#include <cstdint>

#include "paraxis/kmeans/cuda/half_table.cuh"

// An FP16 tensor-core gemm of rows by centroids, whose epilogue keeps only the centroids that could be
// nearest.
namespace paraxis::detail::cuda {

inline constexpr int group_centroids = 64;

/// One row's candidates among one group of centroids. Each score is known to lie in an interval.
struct alignas(16) shortlist {
  std::uint32_t first_half;  ///< A bit for each centroid whose lower bound is at most `high`.
  float low;                 ///< The least lower bound.
  std::uint32_t second_half;
  float high;  ///< At least the least upper bound.

  [[nodiscard]] __device__ std::uint64_t members() const {
    return std::uint64_t{second_half} << 32U | first_half;
  }
};

struct filter_job {
  const uint4* rows;
  const float* reaches;
  const uint4* centroids;
  const centroid_bounds* bounds;
  int slabs;
  int row_panels;
  int centroid_panels;
  shortlist* lists;  ///< By group, and then by row.
};

__device__ inline void mma_f16(float (&sums)[4], const uint4& a, std::uint32_t b0, std::uint32_t b1) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
#else
  const auto half_step = [&](std::uint32_t upper, std::uint32_t lower, std::uint32_t b) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(upper), "r"(lower), "r"(b));
  };
  half_step(a.x, a.y, b0);
  half_step(a.z, a.w, b1);
#endif
}

/// A warp tile: 64 rows times one group of centroids. Each lane accumulates 8 rows by 16 adjacent centroids.
class warp_products {
 public:
  /// Each accumulator is initialised so that it ends as the lower bound of its score.
  __device__ warp_products(const float* reaches, const centroid_bounds* group) {
    const int lane = lane_index();
#pragma unroll
    for (int i = 0; i < 8; ++i) reaches_[i] = reaches[8 * i + lane / 4];
#pragma unroll
    for (int j = 0; j < 16; ++j) {
      const centroid_bounds bounds = group[lane % 4 * 16 + j];
      largest_size_ = fmaxf(largest_size_, bounds.size);
      largest_width_ = fmaxf(largest_width_, bounds.width);
#pragma unroll
      for (int i = 0; i < 8; ++i) low_of(i, j) = fmaf(-reaches_[i], bounds.size, bounds.low);
    }
  }

  /// Adds one slab of columns.
  __device__ void add(const uint4* rows, const uint4* centroids) {
    const int lane = lane_index();
    uint4 b[8];
#pragma unroll
    for (int j = 0; j < 8; ++j) b[j] = centroids[(lane / 8 * 16 + 2 * j) * slab_vectors + lane % 8];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const uint4 first = rows[2 * i * warp_size + lane];
      const uint4 second = rows[(2 * i + 1) * warp_size + lane];
#pragma unroll
      for (int j = 0; j < 8; ++j) mma_f16(sums_[i][j], first, b[j].x, b[j].y);
#pragma unroll
      for (int j = 0; j < 8; ++j) mma_f16(sums_[i][j], second, b[j].z, b[j].w);
    }
  }

  /// A NaN score stays on the list, and does not tighten the bound for the others.
  __device__ void write(shortlist* lists) {
    const int lane = lane_index();
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const int row = 8 * i + lane / 4;
      float low = low_of(i, 0);
#pragma unroll
      for (int j = 1; j < 16; ++j) low = fminf(low, low_of(i, j));
      float high = __fadd_ru(low, __fmaf_ru(2 * reaches_[i], largest_size_, largest_width_));
      for (int gap = 1; gap < 4; gap *= 2) {
        low = fminf(low, __shfl_xor_sync(whole_warp, low, gap));
        high = fminf(high, __shfl_xor_sync(whole_warp, high, gap));
      }
      std::uint32_t signs = 0;
#pragma unroll
      for (int j = 15; j >= 0; --j) signs = __funnelshift_l(__float_as_uint(high - low_of(i, j)), signs, 1);
      std::uint32_t members = signs ^ 0xffffU;
      members |= __shfl_xor_sync(whole_warp, members, 1) << 16U;
      if (lane % 2 == 0)
        reinterpret_cast<uint2*>(lists + row)[lane % 4 / 2] = {members,
                                                               __float_as_uint(lane % 4 == 0 ? low : high)};
    }
  }

 private:
  __device__ float& low_of(int row, int centroid) {
    return sums_[row / 2][centroid / 2][row % 2 * 2 + centroid % 2];
  }

  float sums_[4][8][4];
  float reaches_[8];
  float largest_size_ = 0;
  float largest_width_ = 0;
};

/// A multistage cp.async pipeline: a ring of `Stages` shared-memory tiles, which keeps running across the
/// block's output tiles.
template <int Stages>
class slab_ring {
 public:
  static constexpr int row_vectors = panel_rows * slab_vectors;
  static constexpr int centroid_vectors = panel_centroids * slab_vectors;
  static constexpr std::size_t shared_bytes = Stages * (row_vectors + centroid_vectors) * sizeof(uint4);

  __device__ explicit slab_ring(const filter_job& job) : job_(job), pair_(blockIdx.x) {
    aim();
    for (int stage = 0; stage < Stages - 1; ++stage) fetch(stage);
  }

  /// Waits for the next stage: a slab of rows followed by a slab of centroids. The whole block must call
  /// this.
  __device__ const uint4* next() {
    __pipeline_wait_prior(Stages - 2);
    __syncthreads();
    fetch((next_stage_ + Stages - 1) % Stages);
    return slot(next_stage_++ % Stages);
  }

 private:
  __device__ static uint4* slot(unsigned stage) {
    return shared_memory<uint4>() + stage * (row_vectors + centroid_vectors);
  }

  __device__ void aim() {
    slabs_left_ = job_.slabs;
    rows_ = job_.rows + index_t{pair_ / job_.centroid_panels} * job_.slabs * row_vectors + threadIdx.x;
    centroids_ = job_.centroids + index_t{pair_ % job_.centroid_panels} * centroid_vectors + threadIdx.x;
  }

  __device__ void fetch(unsigned stage) {
    if (pair_ < job_.row_panels * job_.centroid_panels) {
      uint4* to = slot(stage) + threadIdx.x;
      for (int i = 0; i < row_vectors; i += block_threads)
        __pipeline_memcpy_async(to + i, rows_ + i, sizeof(uint4));
      for (int i = 0; i < centroid_vectors; i += block_threads)
        __pipeline_memcpy_async(to + row_vectors + i, centroids_ + i, sizeof(uint4));
      rows_ += row_vectors;
      centroids_ += index_t{job_.centroid_panels} * centroid_vectors;
      if (--slabs_left_ == 0) {
        pair_ += gridDim.x;
        aim();
      }
    }
    __pipeline_commit();
  }

  const filter_job& job_;
  int pair_;
  int slabs_left_ = 0;
  unsigned next_stage_ = 0;
  const uint4* rows_ = nullptr;
  const uint4* centroids_ = nullptr;
};

/// A persistent kernel. Adjacent blocks share a panel of rows, so it is read from DRAM once.
template <int Stages>
__global__ void __launch_bounds__(block_threads) half_filter_kernel(const filter_job job) {
  const int warp = warp_index();
  const int own_rows = warp / 2 * 64;
  const int own_centroids = warp % 2 * group_centroids;
  slab_ring<Stages> ring(job);
  for (int pair = blockIdx.x; pair < job.row_panels * job.centroid_panels; pair += gridDim.x) {
    const index_t row = index_t{pair / job.centroid_panels} * panel_rows + own_rows;
    const index_t centroid = index_t{pair % job.centroid_panels} * panel_centroids + own_centroids;
    warp_products products(job.reaches + row, job.bounds + centroid);
    for (int slab = 0; slab < job.slabs; ++slab) {
      const uint4* rows = ring.next();
      products.add(rows + own_rows * slab_vectors, rows + (panel_rows + own_centroids) * slab_vectors);
    }
    products.write(job.lists + centroid / group_centroids * job.row_panels * panel_rows + row);
  }
}

}  // namespace paraxis::detail::cuda
