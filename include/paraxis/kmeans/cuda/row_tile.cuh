#pragma once

#include <cuda_pipeline.h>

#include <algorithm>
#include <cstdint>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/kmeans/cluster_table.hpp"

namespace paraxis::detail::cuda {

/// A warp widens up to 32 narrow rows into shared memory, which an asynchronous copy cannot do. Inlined, it
/// would cost the kernels registers for tables of floats too.
template <class T>
__device__ __noinline__ void widen_tile(widening_ref<T> block, T* tile, int stride) {
  const auto cols = static_cast<unsigned>(block.cols);
  const bool by_rows = block.col_stride == 1;
  block.visit_narrow([&](const auto& stored) {
#pragma unroll 4
    for (unsigned i = lane_index(); i < warp_size * cols; i += warp_size) {
      const unsigned row = by_rows ? i / cols : i % warp_size;
      const unsigned col = by_rows ? i % cols : i / warp_size;
      // Rows past the last repeat it, so that no branch keeps the loads apart.
      tile[row * stride + col] = stored(std::min<index_t>(row, stored.rows - 1), col);
    }
  });
}

/// A warp's shared-memory tile, with a row for each lane. It is filled by coalesced asynchronous copies.
template <class T>
class row_tile {
 public:
  static constexpr int size_for(int cols) { return warp_size * stride_for(cols); }

  __device__ row_tile(T* memory, int cols) : values_(memory), cols_(cols) {}

  [[nodiscard]] __device__ int cols() const { return cols_; }
  [[nodiscard]] __device__ int stride() const { return stride_for(cols_); }
  __device__ T& operator()(int row, int col) const { return values_[row * stride() + col]; }

  /// Starts to fetch `rows` rows. The tile's others then hold anything.
  __device__ void fetch(const cluster_table<T>& table, index_t first_row, int rows,
                        index_t first_col = 0) const {
    __syncwarp();  // The tile before this one may still be read.
    if (table.values.is_narrow())
      return widen_tile(table.values.block(first_row, first_col, rows, cols_), values_, stride());
    const int lane = lane_index();
    const matrix_ref<const T> from = table.values.wide();
    const T* corner = &from(first_row, first_col);
    if (from.col_stride == 1 && from.row_stride == cols_ && rows == warp_size) {
      fetch_packed(corner);
    } else if (from.col_stride != 1) {
      for (int col = 0; col < cols_ && lane < rows; ++col)
        fetch_value(lane, col, corner + lane * from.row_stride + col * from.col_stride);
    } else if (cols_ >= warp_size) {
      for (int row = 0; row < rows; ++row) {
        for (int col = lane; col < cols_; col += warp_size)
          fetch_value(row, col, corner + row * from.row_stride + col);
      }
    } else {
      int row = lane / cols_;
      int col = lane % cols_;
      for (int i = 0; i < cols_; ++i) {
        if (row < rows) fetch_value(row, col, corner + row * from.row_stride + col);
        row += warp_size / cols_;
        col += warp_size % cols_;
        if (col >= cols_) ++row, col -= cols_;
      }
    }
    __pipeline_commit();
  }

  /// Completes that fetch.
  __device__ void await(const cluster_table<T>& table, index_t first_row, int rows) const {
    __pipeline_wait_prior(0);
    __syncwarp();
    if (table.lengths == nullptr) return;
    if (const int lane = lane_index(); lane < rows) {
      const T length = table.lengths[first_row + lane];
      for (int col = 0; col < cols_; ++col) (*this)(lane, col) /= length;
    }
    __syncwarp();
  }

 private:
  static constexpr bool is_long(int cols) { return cols > 16; }

  /// An odd stride avoids bank conflicts. Long rows accept two-way conflicts, to allow 16-byte copies.
  static constexpr int stride_for(int cols) { return is_long(cols) && cols % 4 == 2 ? cols : cols | 1; }

  __device__ void fetch_packed(const T* source) const {
    constexpr int run = sizeof(float4) / sizeof(T);
    if (is_long(cols_) && stride() == cols_ &&
        reinterpret_cast<std::uintptr_t>(source) % sizeof(float4) == 0) {
#pragma unroll 4
      for (int i = lane_index() * run; i < warp_size * cols_; i += warp_size * run)
        __pipeline_memcpy_async(values_ + i, source + i, sizeof(float4));
      return;
    }
    const unsigned padding_share = stride() > cols_ ? ~0U / cols_ + 1 : 0;
    const T* own_source = source + lane_index();
    T* own_place = values_ + lane_index();
#pragma unroll 8
    for (int pass = 0; pass < cols_; ++pass) {
      const int skipped = pass * warp_size;
      __pipeline_memcpy_async(own_place + skipped + __umulhi(skipped + lane_index(), padding_share),
                              own_source + skipped, sizeof(T));
    }
  }

  __device__ void fetch_value(int row, int col, const T* source) const {
    __pipeline_memcpy_async(&(*this)(row, col), source, sizeof(T));
  }

  T* values_;
  int cols_;
};

/// How many of the rows before `end` fall in the tile that starts at `first`.
__device__ inline int rows_in_tile(index_t first, index_t end) {
  return static_cast<int>(std::min(index_t{warp_size}, end - first));
}

/// One column of four points, which one instruction reads.
template <class T>
struct alignas(16) four_of {
  T values[4];
};

}  // namespace paraxis::detail::cuda
