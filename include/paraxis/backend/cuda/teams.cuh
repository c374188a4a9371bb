#pragma once

#include <algorithm>
#include <bit>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/backend/cuda/launch.cuh"

// Launches the tasks of backend/common/team.hpp on a GPU.
namespace paraxis::detail::cuda {

/// A lane's own values in the shared memory of a block of one warp. Each lane keeps to its own banks.
template <class Value>
struct lane_array {
  Value* first;

  [[nodiscard]] constexpr lane_array data() const { return *this; }
  constexpr Value& operator[](int i) const { return first[i * warp_size]; }
  constexpr lane_array operator+(int i) const { return {first + i * warp_size}; }
};

/// A tile of consecutive lanes of a warp.
class warp_team {
 public:
  /// `width` is a power of two.
  __device__ explicit warp_team(int width = warp_size)
      : width_(width), mask_(whole_warp >> (warp_size - width) << (threadIdx.x % warp_size & -width)) {}

  [[nodiscard]] __device__ index_t rank() const { return threadIdx.x & (width_ - 1); }
  [[nodiscard]] __device__ index_t size() const { return width_; }
  __device__ void sync() const { __syncwarp(mask_); }

  template <class Value, int Most>
  __device__ static lane_array<Value> scratch() {
    return {shared_memory<Value>() + threadIdx.x};
  }

  template <class Value, class Combine>
  __device__ Value reduce(Value value, Combine combine) const {
    for (int gap = width_ / 2; gap > 0; gap /= 2) value = combine(value, __shfl_xor_sync(mask_, value, gap));
    return value;
  }

 private:
  int width_;
  unsigned mask_;
};

/// Calls `use(col, fetched)` on this lane's columns, with the loads of several `fetch(col)` in flight.
template <class Fetch, class Use>
__device__ void for_own_columns(const warp_team& team, index_t count, const Fetch& fetch, const Use& use) {
  constexpr int in_flight = 4;
  const auto cols = static_cast<int>(count);
  const auto width = static_cast<int>(team.size());
#pragma unroll 1
  for (auto first = static_cast<int>(team.rank()); first < cols; first += in_flight * width) {
    decltype(fetch(0)) fetched[in_flight];
#pragma unroll
    for (int i = 0; i < in_flight; ++i) fetched[i] = fetch(min(first + i * width, cols - 1));
#pragma unroll
    for (int i = 0; i < in_flight; ++i) {
      if (first + i * width < cols) use(first + i * width, fetched[i]);
    }
  }
}

/// A whole block, whose warps number a power of two.
struct block_team {
  [[nodiscard]] __device__ static index_t rank() { return threadIdx.x; }
  [[nodiscard]] __device__ static index_t size() { return blockDim.x; }
  __device__ static void sync() { __syncthreads(); }

  template <class Value, class Combine>
  __device__ static Value reduce(Value value, Combine combine) {
    __shared__ Value by_warp[warp_size];
    value = warp_team().reduce(value, combine);
    __syncthreads();  // The previous reduction may still be reading `by_warp`.
    if (threadIdx.x % warp_size == 0) by_warp[threadIdx.x / warp_size] = value;
    __syncthreads();
    const unsigned warps = blockDim.x / warp_size;
    return warp_team(warps).reduce(by_warp[threadIdx.x & (warps - 1)], combine);
  }
};

inline constexpr int widest_team = 1024;
inline constexpr int narrow_block_threads = 128;
inline constexpr index_t longest_for_lone_warp = 128;

template <class Task>
__global__ void __launch_bounds__(block_threads) warp_items_kernel(index_t count, Task task) {
  const index_t item = index_t{blockIdx.x} * (block_threads / warp_size) + threadIdx.x / warp_size;
  if (item < count) task(item, warp_team());
}

template <class Task>
__global__ void __launch_bounds__(narrow_block_threads)
    narrow_items_kernel(index_t count, int width_bits, const __grid_constant__ Task task) {
  const index_t item = (index_t{blockIdx.x} * blockDim.x + threadIdx.x) >> width_bits;
  if (item < count) task(item, warp_team(1 << width_bits));
}

template <class Task>
__global__ void __launch_bounds__(widest_team) block_items_kernel(Task task) {
  task(blockIdx.x, block_team{});
}

/// The choice of team depends on the shape alone, so that sums are reproducible.
template <class Task>
void executor::for_items(index_t count, const Task& task) const {
  if constexpr (requires { Task::per_thread; }) {
    const index_t wanted = std::clamp<index_t>(ceil_div(task.length(), Task::per_thread), 1, warp_size);
    const auto bits = static_cast<int>(std::bit_width(static_cast<unsigned>(wanted - 1)));
    launch_shape shape{0, narrow_block_threads};
    if constexpr (requires { task.scratch_bytes(); })
      shape = {0, warp_size, static_cast<std::size_t>(warp_size * task.scratch_bytes())};
    shape.blocks = ceil_div(count << bits, shape.threads);
    launch(*session_, narrow_items_kernel<Task>, shape, count, bits, task);
  } else if (const bool are_few = count < 256; task.length() <= (are_few ? longest_for_lone_warp : 512)) {
    launch(*session_, warp_items_kernel<Task>, {ceil_div(count, block_threads / warp_size)}, count, task);
  } else {
    const int threads = are_few && task.length() > 1024 ? widest_team : block_threads;
    launch(*session_, block_items_kernel<Task>, {count, threads}, task);
  }
}

template <class Task, class Last>
__global__ void __launch_bounds__(widest_team) few_items_kernel(Task task, Last last) {
  task(threadIdx.x / warp_size, warp_team());
  __syncthreads();
  if (threadIdx.x < warp_size) last(0, warp_team());
}

/// A few short items are fused with `last` in one block, which saves a launch.
template <class Task, class Last>
void executor::for_items_then(index_t count, const Task& task, const Last& last) const {
  const index_t threads = count * warp_size;
  if (count > 0 && threads <= widest_team && std::max(task.length(), last.length()) <= longest_for_lone_warp)
    return launch(*session_, few_items_kernel<Task, Last>, {1, static_cast<int>(threads)}, task, last);
  for_items(count, task);
  for_items(1, last);
}

/// A warp goes down a column.
template <class Task>
struct entry_at {
  index_t rows;
  Task task;

  __device__ void operator()(index_t i) const { task(i % rows, i / rows); }
};

template <class Task>
void executor::for_entries(index_t rows, index_t cols, const Task& task) const {
  for_each(*session_, rows * cols, entry_at<Task>{rows, task});
}

}  // namespace paraxis::detail::cuda
