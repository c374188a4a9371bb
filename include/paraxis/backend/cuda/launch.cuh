#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "paraxis/backend/cuda/session.cuh"

namespace paraxis::detail::cuda {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffffU;
inline constexpr int block_threads = 256;

struct launch_shape {
  index_t blocks;
  int threads = block_threads;
  std::size_t shared_bytes = 0;
  bool is_cooperative = false;  ///< The blocks wait for each other, so all run at once or the launch fails.
};

__device__ inline int lane_index() {
  return static_cast<int>(threadIdx.x % warp_size);
}

/// The shuffle tells the compiler that the value is warp-uniform. The whole warp must call this.
__device__ inline int warp_index() {
  return __shfl_sync(whole_warp, static_cast<int>(threadIdx.x / warp_size), 0);
}

/// The block's dynamic shared memory.
template <class T>
__device__ T* shared_memory() {
  extern __shared__ float4 launched_with[];
  return reinterpret_cast<T*>(launched_with);
}

__device__ inline void prefetch(const void* global) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(global));
}

__device__ inline void prefetch_to_l1(const void* global) {
  asm volatile("prefetch.global.L1 [%0];" ::"l"(global));
}

// Words that other blocks write and read meanwhile. Each is atomic, and nothing else is ordered by it.

template <int Count>
__device__ void load_relaxed(const std::uint64_t* from, std::uint64_t (&words)[Count]) {
  if constexpr (Count == 1) {
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(words[0]) : "l"(from));
  } else {
#pragma unroll
    for (int i = 0; i < Count; i += 2)
      asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(words[i]), "=l"(words[i + 1])
                   : "l"(from + i));
  }
}

template <int Count>
__device__ void store_relaxed(std::uint64_t* to, const std::uint64_t (&words)[Count]) {
  if constexpr (Count == 1) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(to), "l"(words[0]));
  } else {
#pragma unroll
    for (int i = 0; i < Count; i += 2)
      asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(to + i), "l"(words[i]),
                   "l"(words[i + 1]));
  }
}

/// Opts a kernel in to all dynamic shared memory, and returns how many bytes that is.
template <class Kernel>
index_t reserve_shared_memory(const session& gpu, Kernel kernel) {
  // Always the maximum, since another host thread may be about to launch it with more.
  cudaFuncAttributes needs{};
  check(cudaFuncGetAttributes(&needs, kernel), "describe a kernel");
  const auto most = static_cast<int>(gpu.limits().shared_bytes - needs.sharedSizeBytes);
  if (needs.maxDynamicSharedSizeBytes < most)
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
          "reserve shared memory");
  return most;
}

/// Reserves a kernel's shared memory, and returns how many of its blocks the device runs at once.
template <class Kernel>
index_t blocks_at_once(const session& gpu, Kernel kernel, const launch_shape& shape) {
  reserve_shared_memory(gpu, kernel);
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, shape.threads, shape.shared_bytes),
        "size a kernel");
  return index_t{std::max(blocks, 1)} * gpu.limits().multiprocessors;
}

template <class... Parameters, class... Arguments>
void launch(const session& gpu, void (*kernel)(Parameters...), const launch_shape& shape,
            const Arguments&... arguments) {
  if (shape.blocks == 0) return;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(shape.blocks));
  config.blockDim = dim3(shape.threads);
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = gpu.stream();
  cudaLaunchAttribute together{};
  together.id = cudaLaunchAttributeCooperative;
  together.val.cooperative = 1;
  config.attrs = &together;
  config.numAttrs = shape.is_cooperative ? 1 : 0;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

template <class Body>
__global__ void __launch_bounds__(block_threads) for_each_kernel(index_t count, Body body) {
  const index_t step = index_t{gridDim.x} * block_threads;
  for (index_t i = index_t{blockIdx.x} * block_threads + threadIdx.x; i < count; i += step) body(i);
}

/// A grid-stride loop over `body(i)`, for i below `count`. Each aligned run of 32 indices shares a warp.
template <class Body>
void for_each(const session& gpu, index_t count, Body body) {
  const index_t most_blocks = index_t{64} * gpu.limits().multiprocessors;
  launch(gpu, for_each_kernel<Body>, {std::min(ceil_div(count, block_threads), most_blocks)}, count, body);
}

/// Sets every byte of a packed buffer.
template <class V>
void fill_bytes(const session& gpu, const buffer<V>& values, int byte) {
  check(cudaMemsetAsync(values.data(), byte, values.rows() * values.cols() * sizeof(V), gpu.stream()),
        "clear memory");
}

/// Calls `body(row, col)` for each entry of a matrix, with a warp's threads along a row.
template <class Body>
void for_each_entry(const session& gpu, index_t rows, index_t cols, Body body) {
  for_each(gpu, rows * cols, [=] __device__(index_t i) { body(i / cols, i % cols); });
}

}  // namespace paraxis::detail::cuda
