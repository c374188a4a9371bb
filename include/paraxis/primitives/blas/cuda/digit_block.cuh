#pragma once

#include <cstdint>

#include "paraxis/primitives/blas/cuda/digit_slab.cuh"

// A warp's products of digits, on the integer tensor cores of sm_75 and later.
namespace paraxis::detail::cuda {

/// The digits of 16 columns and two runs, in a warp's registers.
struct digit_fragment {
  static constexpr int width = 16;
  static constexpr int runs = 2;

  std::uint32_t high[4];
  std::uint32_t low[4];

  /// `slab` is in shared memory.
  __device__ static digit_fragment left(const digit_slab& slab, int run, int col) {
    return load(slab, run + lane_index() / 16, col + lane_index() % 16);
  }
  __device__ static digit_fragment right(const digit_slab& slab, int run, int col) {
    return load(slab, run + lane_index() / 8 % 2, col + lane_index() % 8 + lane_index() / 16 * 8);
  }

 private:
  __device__ static digit_fragment load(const digit_slab& slab, int run, int col) {
    digit_fragment loaded;
    load_matrices(&slab.digits[run][0][col], loaded.high);
    load_matrices(&slab.digits[run][1][col], loaded.low);
    return loaded;
  }

  __device__ static void load_matrices(const uint4* line, std::uint32_t (&to)[4]) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(line)))
                 : "memory");
  }
};

/// The sum of products of 16-bit numbers, from those of their digits.
constexpr std::int64_t join_digits(std::int64_t high, std::int64_t mixed, std::int64_t low) {
  return (high * 256 + mixed) * 256 + low;
}

/// Where this thread's `i`th sum lies in its warp's 16 rows of a product.
__device__ inline int row_of_sum(int i) {
  return lane_index() / 4 + i / 2 % 2 * 8;
}

__device__ inline int col_of_sum(int i) {
  return i / 4 * 8 + lane_index() % 4 * 2 + i % 2;
}

/// A 16 x 16 block of a Gram matrix, in squared quanta.
class digit_block {
 public:
  __device__ void add(const digit_fragment& left, const digit_fragment& right) {
    multiply(mixed_, left.high, right.low);
    multiply(high_, left.high, right.high);
    multiply(low_, left.low, right.low);
    multiply(mixed_, left.low, right.high);
  }

  /// Calls `visit(row, col, sum)` for each of this thread's entries.
  template <class Visit>
  __device__ void for_each_sum(Visit visit) const {
#pragma unroll
    for (int i = 0; i < 8; ++i)
      visit(row_of_sum(i), col_of_sum(i), join_digits(high_[i], mixed_[i], low_[i]));
  }

 private:
  __device__ static void multiply(int (&sums)[8], const std::uint32_t (&a)[4], const std::uint32_t (&b)[4]) {
#if __CUDA_ARCH__ >= 800
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      int* four = sums + 4 * half;
      asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
          "{%0, %1, %2, %3};"
          : "+r"(four[0]), "+r"(four[1]), "+r"(four[2]), "+r"(four[3])
          : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * half]), "r"(b[2 * half + 1]));
    }
#else
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const int run = i / 4;
      const int quarter = i % 4;
      asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+r"(sums[2 * quarter]), "+r"(sums[2 * quarter + 1])
          : "r"(a[2 * run + quarter % 2]), "r"(b[quarter / 2 * 2 + run]));
    }
#endif
  }

  int high_[8] = {};
  int mixed_[8] = {};
  int low_[8] = {};
};

}  // namespace paraxis::detail::cuda
