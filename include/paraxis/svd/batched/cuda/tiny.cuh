#pragma once

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/fixed/eigh.hpp"
#include "paraxis/fixed/svd.hpp"
#include "paraxis/svd/batched/job.hpp"

// A thread takes each matrix of a batch, in its registers.
namespace paraxis::detail::cuda {

inline constexpr int tiny_threads = 128;

/// Stores a packed, column-major result for each thread, by way of shared memory so that stores coalesce.
template <int Size, class T, class Entry>
__device__ void store_packed(T* all, index_t count, T* staged, Entry entry) {
  if (all == nullptr) return;
  unrolled<Size>([&](int i) { staged[threadIdx.x * (Size | 1) + i] = entry(i); });
  __syncthreads();
  const index_t first = index_t{blockIdx.x} * tiny_threads;
  const auto end = static_cast<int>(std::min<index_t>(count - first, +tiny_threads)) * Size;
  for (int i = threadIdx.x; i < end; i += tiny_threads)
    all[first * Size + i] = staged[i / Size * (Size | 1) + i % Size];
  __syncthreads();
}

template <class T, int N, bool IsHermitian>
__global__ void __launch_bounds__(tiny_threads) tiny_kernel(const __grid_constant__ batch_job<T> job) {
  __shared__ T staged[tiny_threads * (N * N | 1)];
  const index_t index = std::min(index_t{blockIdx.x} * tiny_threads + threadIdx.x, job.count - 1);
  const auto a = fixed_from<T, N, N>(job.a[index]);
  const auto store = [&](const batch_ref<T>& out, const fixed_matrix<T, N>& vectors) {
    store_packed<N * N>(out.first.data, job.count, staged, [&](int i) { return vectors(i % N, i / N); });
  };
  const auto finish = [&](const auto& result) {
    store_packed<N>(job.values, job.count, staged, [&](int i) { return result.values[i]; });
    job.statuses[index] = result.status;
  };
  if constexpr (IsHermitian) {
    const auto result = solve_fixed_eigh(a, job.read, job.limits);
    store(job.right, result.vectors);
    finish(result);
  } else {
    const auto result = solve_fixed_svd(a, job.limits);
    store(job.left, result.u);
    store(job.right, result.v);
    finish(result);
  }
}

/// Returns false unless the matrices are real and square, with a side from 2 to `N`.
template <int N = 4, class T>
bool solve_in_registers([[maybe_unused]] const session& gpu, [[maybe_unused]] const batch_job<T>& job) {
  if constexpr (is_complex<T> || N < 2) {
    return false;
  } else {
    if (job.rows() != N || job.cols() != N) return solve_in_registers<N - 1>(gpu, job);
    launch(gpu, job.is_hermitian ? tiny_kernel<T, N, true> : tiny_kernel<T, N, false>,
           {ceil_div(job.count, tiny_threads), tiny_threads}, job);
    return true;
  }
}

}  // namespace paraxis::detail::cuda
