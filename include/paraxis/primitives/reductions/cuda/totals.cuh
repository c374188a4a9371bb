#pragma once

#include <limits>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/data/mapped_table.hpp"

// Column totals, reduced from a thread to a warp to the whole table.
namespace paraxis::detail::cuda {

/// One thread's total of a column. The extremes stay in `T`, since FP64 is slow on most cards.
template <class T>
class running_total {
 public:
  running_total() = default;
  __device__ running_total(const column_map* maps, index_t col)
      : map_(maps != nullptr ? maps[col] : column_map{}) {}

  /// Returns the entry of Z.
  __device__ double add(T value, double factor) {
    const double mapped = map_(value) * factor;
    sum_ += mapped * factor;
    minimum_ = fmin(minimum_, value);
    maximum_ = fmax(maximum_, value);
    return mapped;
  }

  [[nodiscard]] __device__ column_total with_squares(double squares) const {
    return {sum_, squares, minimum_, maximum_};
  }

 private:
  column_map map_;
  double sum_ = 0;
  T minimum_ = std::numeric_limits<T>::max();
  T maximum_ = std::numeric_limits<T>::lowest();
};

__device__ inline column_total merged_over_warp(column_total total) {
  for (int gap = warp_size / 2; gap > 0; gap /= 2) {
    const auto shuffled = [&](double value) { return __shfl_xor_sync(whole_warp, value, gap); };
    total.merge(
        {shuffled(total.sum), shuffled(total.squares), shuffled(total.minimum), shuffled(total.maximum)});
  }
  return total;
}

/// Merges the rows of `partials` into `totals` in a fixed order, with a warp for each column.
inline void merge_totals(const session& gpu, matrix_ref<const column_total> partials, column_total* totals,
                         bool keeps_earlier) {
  for_each_entry(gpu, partials.cols, warp_size, [=] __device__(index_t col, index_t lane) {
    column_total total = keeps_earlier && lane == 0 ? totals[col] : column_total{};
#pragma unroll 4
    for (index_t row = lane; row < partials.rows; row += warp_size) total.merge(partials(row, col));
    total = merged_over_warp(total);
    if (lane == 0) totals[col] = total;
  });
}

}  // namespace paraxis::detail::cuda
