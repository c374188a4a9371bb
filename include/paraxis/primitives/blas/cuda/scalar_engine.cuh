#pragma once

#include <type_traits>

#include "paraxis/primitives/blas/cuda/slab.cuh"

namespace paraxis::detail::cuda {

/// The consumer warps for any GPU: they accumulate a `Rows` x `Cols` tile of a' b with FMA instructions in
/// `P`.
///
/// Float sums are compensated (two floats each), which is as accurate as flushing them to a double and avoids
/// FP64, which is slow on most GPUs.
template <class P, int Rows, int Cols>
class scalar_engine {
  static constexpr int own_rows = 8;
  static constexpr int own_cols = 4;
  static constexpr bool is_float = std::is_same_v<P, float>;
  static constexpr int slab_depth = 128 / sizeof(P);

 public:
  using a_slab = slab<P, Rows, slab_depth>;
  using b_slab = slab<P, Cols, slab_depth>;
  static constexpr int threads = Rows / own_rows * Cols / own_cols;

  __device__ scalar_engine(int thread, const tile_extent& extent)
      : first_row_(thread / (Cols / own_cols) * own_rows),
        first_col_(thread % (Cols / own_cols) * own_cols),
        is_wanted_(first_row_ < extent.rows && first_col_ < extent.cols) {}

  /// `for_each_slab(body)` calls `body(a, b, depth)` on each pair of slabs, which hold zeros after `depth`
  /// rows.
  template <class ForEachSlab>
  __device__ void accumulate(ForEachSlab for_each_slab) {
    for_each_slab([&](const P* a, const P* b, int depth) {
      if (!is_wanted_) return;
#pragma unroll 4
      for (int k = 0; k < depth; ++k) step(a + a_slab::row_start(k), b + b_slab::row_start(k));
      if (is_float && ++slabs_ % 4 == 0) carry();
    });
  }

  /// Calls `visit(row, col, sum)` for each of this thread's accumulators, even those beyond the extent.
  template <class Visit>
  __device__ void for_each_sum(Visit visit) const {
#pragma unroll
    for (int e = 0; e < own_sums; ++e) {
      visit(first_row_ + e / own_cols, first_col_ + e % own_cols,
            static_cast<double>(carried_[e]) + recent_[e]);
    }
  }

 private:
  static constexpr int own_sums = own_rows * own_cols;

  template <int Length>
  struct alignas(is_float ? 16 : 8) run {
    P values[Length];
  };

  __device__ void step(const P* a, const P* b) {
    const auto a_run = *reinterpret_cast<const run<own_rows>*>(a + first_row_);
    const auto b_run = *reinterpret_cast<const run<own_cols>*>(b + first_col_);
#pragma unroll
    for (int e = 0; e < own_sums; ++e) recent_[e] += a_run.values[e / own_cols] * b_run.values[e % own_cols];
  }

  /// Fast2Sum: adds the recent sums to the carried ones, and leaves the rounding error in the recent ones.
  __device__ void carry() {
#pragma unroll
    for (int e = 0; e < own_sums; ++e) {
      const P sum = carried_[e] + recent_[e];
      recent_[e] -= sum - carried_[e];
      carried_[e] = sum;
    }
  }

  int first_row_;
  int first_col_;
  bool is_wanted_;
  int slabs_ = 0;
  P recent_[own_sums] = {};
  P carried_[own_sums] = {};
};

}  // namespace paraxis::detail::cuda
