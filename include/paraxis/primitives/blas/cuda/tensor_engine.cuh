#pragma once

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/primitives/blas/cuda/slab.cuh"

namespace paraxis::detail::cuda {

/// One warp-wide mma: sums (16 x 8) += a (16 x 4) b (4 x 8).
__device__ inline void mma_f64([[maybe_unused]] double (&sums)[4], [[maybe_unused]] const double (&a)[2],
                               [[maybe_unused]] double b) {
#if __CUDA_ARCH__ >= 900
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
               : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
               : "d"(a[0]), "d"(a[1]), "d"(b));
#elif __CUDA_ARCH__ >= 800
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                 : "+d"(sums[2 * half]), "+d"(sums[2 * half + 1])
                 : "d"(a[half]), "d"(b));
  }
#else
  __trap();  // has_tensor_engine() keeps such a build off this path.
#endif
}

/// The consumer warps for FP64 tensor cores: they accumulate a `Rows` x `Cols` tile of a' b by mma.
///
/// The tile's 16 x 8 fragments are assigned to the warps cyclically, which balances a triangle or a ragged
/// edge. A predicated-off mma would occupy the tensor core as long as a real one, so each pattern of needed
/// fragments has its own loop.
template <int Rows, int Cols, int Depth>
class tensor_engine {
  static constexpr int warp_cols = Cols / 32;
  static constexpr int warp_rows = Rows == Cols ? 2 : 4;
  static constexpr int own_rows = Rows / 16 / warp_rows;
  static constexpr int own_cols = Cols / 8 / warp_cols;
  static constexpr int unrolled = Rows == Cols ? 16 : 8;  // Slab rows; more would spill registers.

 public:
  using a_slab = slab<double, Rows, Depth>;
  using b_slab = slab<double, Cols, Depth>;
  static constexpr int threads = warp_rows * warp_cols * warp_size;

  __device__ tensor_engine(int thread, const tile_extent& extent)
      : group_(thread % warp_size / 4), member_(thread % 4) {
    const int warp = thread / warp_size;
    first_row_ = warp / warp_cols * 16;
    first_col_ = warp % warp_cols * 8;
#pragma unroll
    for (int i = 0; i < own_rows; ++i) {
      const int end = extent.lower_only ? min(extent.cols, row_of(i) + 16) : extent.cols;
#pragma unroll
      for (int j = 0; j < own_cols; ++j) {
        if (row_of(i) < extent.rows && col_of(j) < end) wanted_ |= bit(i, j);
      }
    }
  }

  /// `for_each_slab(body)` calls `body(a, b, depth)` on each pair of slabs, which hold zeros after `depth`
  /// rows.
  template <class ForEachSlab>
  __device__ void accumulate(ForEachSlab for_each_slab) {
    accumulate_from<0>(for_each_slab);
  }

  /// Calls `visit(row, col, sum)` for each of this thread's accumulators, even those beyond the extent.
  template <class Visit>
  __device__ void for_each_sum(Visit visit) const {
#pragma unroll
    for (int i = 0; i < own_rows; ++i) {
#pragma unroll
      for (int j = 0; j < own_cols; ++j) {
#pragma unroll
        for (int e = 0; e < 4; ++e)
          visit(row_of(i) + group_ + e / 2 * 8, col_of(j) + 2 * member_ + e % 2, sums_[i][j][e]);
      }
    }
  }

 private:
  static constexpr unsigned bit(int i, int j) {
    return 1U << (i * own_cols + j);
  }
  __device__ int row_of(int i) const {
    return first_row_ + i * 16 * warp_rows;
  }
  __device__ int col_of(int j) const {
    return first_col_ + j * 8 * warp_cols;
  }

  /// Fragment masks, from the cheapest to the full tile. A slim tile's are its first columns. A square tile's
  /// are its first rows: below the diagonal, up to it, or whole.
  static constexpr unsigned pattern(int index) {
    unsigned bits = 0;
    for (int i = 0; i < own_rows; ++i) {
      for (int j = 0; j < own_cols; ++j) {
        if (Rows == Cols ? i <= index / 3 && (index % 3 == 2 || j < i + index % 3) : j <= index)
          bits |= bit(i, j);
      }
    }
    return bits;
  }

  template <int Index, class ForEachSlab>
  __device__ void accumulate_from(ForEachSlab for_each_slab) {
    constexpr unsigned fragments = pattern(Index);
    if constexpr (fragments != bit(own_rows, 0) - 1) {
      if ((wanted_ & ~fragments) != 0) return accumulate_from<Index + 1>(for_each_slab);
    }
    for_each_slab([&](const double* a, const double* b, int depth) {
      a += a_slab::row_start(member_) + group_ + first_row_;
      b += b_slab::row_start(member_) + group_ + first_col_;
#pragma unroll 1
      for (int done = 0; done < depth; done += unrolled) {
#pragma unroll
        for (int k = 0; k < unrolled; k += 4)
          step<fragments>(a + a_slab::row_start(k), b + b_slab::row_start(k));
        a += a_slab::row_start(unrolled);
        b += b_slab::row_start(unrolled);
      }
    });
  }

  template <unsigned Fragments>
  __device__ void step(const double* a, const double* b) {
    double b_fragments[own_cols];
#pragma unroll
    for (int j = 0; j < own_cols; ++j) b_fragments[j] = b[j * 8 * warp_cols];
#pragma unroll
    for (int i = 0; i < own_rows; ++i) {
      const double a_fragment[2] = {a[i * 16 * warp_rows], a[i * 16 * warp_rows + 8]};
#pragma unroll
      for (int j = 0; j < own_cols; ++j) {
        if ((Fragments & bit(i, j)) != 0) mma_f64(sums_[i][j], a_fragment, b_fragments[j]);
      }
    }
  }

  int group_;  // PTX's groupID; `member_` is its threadID_in_group.
  int member_;
  int first_row_;
  int first_col_;
  unsigned wanted_ = 0;
  double sums_[own_rows][own_cols][4] = {};
};

}  // namespace paraxis::detail::cuda
