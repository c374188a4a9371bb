#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <type_traits>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/core/partition.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/primitives/blas/cuda/scalar_engine.cuh"
#include "paraxis/primitives/blas/cuda/slab_loader.cuh"
#include "paraxis/primitives/blas/cuda/tensor_engine.cuh"

// The warp-specialised main loop of the gemm and syrk kernels. A thread block computes one tile of a' b over
// one segment of the rows (split-K). Shared memory is double-buffered: the producer warps (`slab_loader`)
// fill one pair of operand tiles (`slab`) while the consumer warps (the `Engine`) multiply the other.
namespace paraxis::detail::cuda {

template <class Engine>
struct pipeline {
  using a_slab = typename Engine::a_slab;
  using b_slab = typename Engine::b_slab;
  using P = typename a_slab::scalar;
  static constexpr int threads = Engine::threads + producer_threads;
  static constexpr int blocks_wanted = threads > block_threads ? 1 : 2;  ///< On one multiprocessor.
  static constexpr std::size_t shared_bytes = 2 * (a_slab::size + b_slab::size) * sizeof(P);

  __device__ static bool is_producer() { return threadIdx.x >= Engine::threads; }
  __device__ static int producer_thread() { return threadIdx.x % producer_threads; }

  /// The producer warps' loop over `rows` rows, with one loader, or one for each operand.
  template <class A, class... B>
  __device__ static void load(int rows, A& a, B&... b) {
    (a.fetch(), ..., b.fetch());
    for (int row = 0; row < rows; row += a_slab::depth) {
      P* slabs = slabs_at(row);
      (a.store(slabs), ..., b.store(slabs + a_slab::size));
      swap_slabs();
      (a.fetch(), ..., b.fetch());
    }
  }

  /// The consumer warps' loop. With `one_operand`, b is a.
  __device__ static void multiply(int rows, Engine& engine, bool one_operand) {
    engine.accumulate([&](auto multiply_slabs) {
      for (int row = 0; row < rows; row += a_slab::depth) {
        const P* a = slabs_at(row);
        swap_slabs();
        multiply_slabs(a, one_operand ? a : a + a_slab::size, min(a_slab::depth, rows - row));
      }
    });
  }

  /// Reserves `kernel`'s shared memory, and returns how many of its blocks the device runs at once.
  template <class Kernel>
  static index_t resident_blocks(const session& gpu, Kernel kernel) {
    return blocks_at_once(gpu, kernel, {0, threads, shared_bytes});
  }

  /// Chooses the split-K that should finish soonest, given that each segment costs a prologue and a partial
  /// result of `partial_bytes`. Tiles of `uneven` cost do not end in whole waves.
  static partition segment_rows(const session& gpu, index_t rows, index_t tiles, index_t slots,
                                double partial_bytes, bool uneven) {
    constexpr double start_in_rows = 96;
    const double budget = static_cast<double>(gpu.limits().memory_bytes) / 200;
    const index_t fewest = ceil_div(rows, std::numeric_limits<int>::max() / 2);
    const index_t most =
        std::min({slots, rows / a_slab::depth, static_cast<index_t>(budget / partial_bytes)});
    const auto cost = [&](index_t segments) {
      const double waves =
          uneven ? static_cast<double>(tiles * segments) / slots + 1 : ceil_div(tiles * segments, slots);
      return waves * (static_cast<double>(rows) / segments + start_in_rows);
    };
    index_t best = fewest;
    for (index_t segments = fewest + 1; segments <= most; ++segments) {
      if (cost(segments) < cost(best)) best = segments;
    }
    return partition::into(rows, best, a_slab::depth);
  }

 private:
  /// Unlike __syncthreads, this barrier may be reached from different branches.
  __device__ static void swap_slabs() { asm volatile("barrier.sync 0;" ::: "memory"); }

  __device__ static P* slabs_at(int row) {
    extern __shared__ float4 slab_memory[];
    return reinterpret_cast<P*>(slab_memory) + row / a_slab::depth % 2 * (a_slab::size + b_slab::size);
  }
};

/// Tile shapes: square for syrk, and slim for a table times a few columns.
template <class T>
struct square_engines {
  using tensor = tensor_engine<128, 128, 128 / sizeof(T)>;
  template <class P>
  using scalar = scalar_engine<P, 64, 64>;
};

template <class T>
struct slim_engines {
  using tensor = tensor_engine<128, 32, 128 / sizeof(T)>;
  template <class P>
  using scalar = scalar_engine<P, 128, 32>;
};

template <class = void>
__global__ void probe_kernel() {}

/// Whether the GPU has fast FP64 tensor cores, and the kernels were compiled for an architecture that uses
/// them.
inline bool has_tensor_engine(const session& gpu) {
  if (!gpu.allows_fp64_tensor_cores() || !gpu.limits().has_quick_fp64) return false;
  cudaFuncAttributes built{};
  check(cudaFuncGetAttributes(&built, probe_kernel<>), "find kernels built for this GPU");
  return built.ptxVersion >= 80 &&
         gpu.limits().shared_bytes >= pipeline<square_engines<float>::tensor>::shared_bytes;
}

/// Calls `body(std::type_identity<Engine>)` with the best engine of a family for products of `T`.
template <class T, template <class> class Family, class Body>
void with_engine(const session& gpu, precision products, Body body) {
  if constexpr (std::is_same_v<T, float>) {
    if (products == precision::single)
      return body(std::type_identity<typename Family<T>::template scalar<float>>{});
  }
  if (has_tensor_engine(gpu)) return body(std::type_identity<typename Family<T>::tensor>{});
  body(std::type_identity<typename Family<T>::template scalar<double>>{});
}

}  // namespace paraxis::detail::cuda
