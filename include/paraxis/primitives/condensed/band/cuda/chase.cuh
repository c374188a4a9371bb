#pragma once

#include "paraxis/backend/cuda/board.cuh"
#include "paraxis/backend/cuda/packs.cuh"
#include "paraxis/primitives/condensed/band/kernels.hpp"

// The bulge chase, with a warp for each position. A lane has one number of a line, and one row of a tile.
namespace paraxis::detail::cuda {

template <class R>
struct alignas(16) window_memory {
  using entries = R[band_width][band_width + 1];  ///< By columns, and padded against bank conflicts.

  R lines[2][band_width];  ///< Lines that every lane needs whole.
  entries left;
  entries square;
};

/// A position, as `bulge_step` needs it.
template <class R>
class chase_window {
 public:
  using line = R;

  class tile {
   public:
    __device__ tile(typename window_memory<R>::entries& entries, window_memory<R>& memory)
        : at_(entries), lines_(memory.lines) {}

    [[nodiscard]] __device__ R column(int col) const { return at_[col][lane_index()]; }
    [[nodiscard]] __device__ R row(int at) const { return at_[lane_index()][at]; }
    __device__ void set_column(int col, R x) const { set(at_[col][lane_index()], x); }
    __device__ void set_row(int at, R x) const { set(at_[lane_index()][at], x); }

    [[nodiscard]] __device__ R times(R x) const {
      return sum_of(x, [&](int col) { return column(col); });
    }
    [[nodiscard]] __device__ R transposed_times(R x) const {
      return sum_of(x, [&](int at) { return row(at); });
    }

    /// Takes a b' + c d' away.
    __device__ void subtract(R a, R b, R c, R d) const {
      set(lines_[0][lane_index()], b);
      set(lines_[1][lane_index()], d);
      R entries[band_width];
#pragma unroll
      for (int col = 0; col < band_width; ++col)
        entries[col] = column(col) - a * lines_[0][col] - c * lines_[1][col];
#pragma unroll
      for (int col = 0; col < band_width; ++col) at_[col][lane_index()] = entries[col];
      __syncwarp();
    }

   private:
    __device__ static void set(R& place, R x) {
      __syncwarp();
      place = x;
      __syncwarp();
    }

    template <class Entry>
    [[nodiscard]] __device__ R sum_of(R x, Entry entry) const {
      set(lines_[0][lane_index()], x);
      R sums[4] = {};
#pragma unroll
      for (int i = 0; i < band_width; ++i) sums[i % 4] += entry(i) * lines_[0][i];
      return sums[0] + sums[1] + (sums[2] + sums[3]);
    }

    typename window_memory<R>::entries& at_;
    R (&lines_)[2][band_width];
  };

  __device__ chase_window(window_memory<R>& memory, const board_set<R>& boards)
      : left(memory.left, memory), square(memory.square, memory), boards_(boards) {}

  __device__ static R entry(R x, int i) {
    return __shfl_sync(whole_warp, x, i);
  }
  __device__ static R with_entry(R x, int i, R value) {
    return lane_index() == i ? value : x;
  }
  __device__ static R plus(R x, R y, R factor) {
    return x + factor * y;
  }
  __device__ static R dot(R x, R y) {
    return sum_of_lanes(x * y, warp_size);
  }

  __device__ static void store_from(int head, R x, R* to) {
    to[(lane_index() - head) & (band_width - 1)] = x;
  }
  __device__ static void store(R value, R* to) {
    if (lane_index() == 0) *to = value;
  }

  __device__ void send_reflector(int sweep, R u) const {
    boards_.at(2 * blockIdx.x, sweep).post(lane_index(), {0, u});
  }
  __device__ void send_row(int sweep, const leading_row<R, R>& row) const {
    boards_.at(2 * blockIdx.x + 1, sweep).post(lane_index(), {row.corner, row.entries});
  }
  [[nodiscard]] __device__ R receive_reflector(int sweep) const {
    return boards_.at(2 * blockIdx.x - 2, sweep).await(lane_index()).second;
  }
  [[nodiscard]] __device__ leading_row<R, R> receive_row(int sweep) const {
    const number_pair<R> row = boards_.at(2 * blockIdx.x + 3, sweep).await(lane_index());
    return {row.second, row.first};
  }

  tile left;
  tile square;

 private:
  board_set<R> boards_;
};

template <class R>
__global__ void __launch_bounds__(warp_size) chase_kernel(chase_job<R> job, board_set<R> boards) {
  const int position = blockIdx.x;
  chase_window<R> window(*shared_memory<window_memory<R>>(), boards);
  for (int col = 0; col < band_width; ++col) {
    window.left.set_column(col, job.entry(position, lane_index(), col - band_width));
    window.square.set_column(col, job.entry(position, lane_index(), col));
  }
  const int sweeps = job.sweeps_at(position);
  for (int sweep = 0; sweep < sweeps; ++sweep) bulge_step(job, window, position, sweep).run();
}

template <class R>
launch_shape chase_shape(index_t size) {
  return {ceil_div(size - 1, band_width), warp_size, sizeof(window_memory<R>), true};
}

template <class R>
void chase_bulges(const executor& k, const chase_job<R>& job) {
  const cleared_boards<R> boards(k.gpu(), 2 * job.positions(), band_width);
  launch(k.gpu(), chase_kernel<R>, chase_shape<R>(job.a.rows), job, boards.ref());
}

}  // namespace paraxis::detail::cuda
