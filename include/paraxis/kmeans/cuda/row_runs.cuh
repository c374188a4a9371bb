#pragma once

#include <algorithm>
#include <cstdint>

#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail::cuda {

/// Reads four adjacent values of a row at once: with one instruction, where the matrix's layout allows.
template <class Stored>
class row_runs {
 public:
  static constexpr int length = 4;

  struct alignas(std::min<std::size_t>(length * sizeof(Stored), 16)) run {
    Stored values[length];
  };

  explicit row_runs(const matrix_ref<const Stored>& stored)
      : stored_(stored),
        are_aligned_(stored.col_stride == 1 && stored.cols % length == 0 && stored.row_stride % length == 0 &&
                     reinterpret_cast<std::uintptr_t>(stored.data) % alignof(run) == 0) {}

  /// `col` is a multiple of `length`, and within the row. Places past its end repeat its last value.
  __device__ run operator()(index_t row, index_t col) const {
    return are_aligned_ ? at_once(row, col) : one_by_one(row, col);
  }

  /// The same run of several rows. With the layout tested once, all their loads are in flight together.
  template <class RowAt, int Count>
  __device__ void gather(const RowAt& row_at, index_t col, run (&found)[Count]) const {
    if (are_aligned_) {
#pragma unroll
      for (int i = 0; i < Count; ++i) found[i] = at_once(row_at(i), col);
    } else {
#pragma unroll
      for (int i = 0; i < Count; ++i) found[i] = one_by_one(row_at(i), col);
    }
  }

 private:
  __device__ run at_once(index_t row, index_t col) const {
    return *reinterpret_cast<const run*>(stored_.data + row * stored_.row_stride + col);
  }

  __device__ run one_by_one(index_t row, index_t col) const {
    run found;
#pragma unroll
    for (int i = 0; i < length; ++i) found.values[i] = stored_(row, std::min(col + i, stored_.cols - 1));
    return found;
  }

  matrix_ref<const Stored> stored_;
  bool are_aligned_;
};

}  // namespace paraxis::detail::cuda
