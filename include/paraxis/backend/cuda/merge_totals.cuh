#pragma once

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/core/mapped_table.hpp"

namespace paraxis::detail::cuda {

/// Merges the rows of `partials` into `totals` in a fixed order, with a warp for each column.
inline void merge_totals(const session& gpu, matrix_ref<const column_total> partials, column_total* totals,
                         bool keeps_earlier) {
  for_each_entry(gpu, partials.cols, warp_size, [=] __device__(index_t col, index_t lane) {
    column_total total = keeps_earlier && lane == 0 ? totals[col] : column_total{};
#pragma unroll 4
    for (index_t row = lane; row < partials.rows; row += warp_size) total.merge(partials(row, col));
    for (int gap = warp_size / 2; gap > 0; gap /= 2) {
      const auto beside = [&](double value) { return __shfl_xor_sync(whole_warp, value, gap); };
      total.merge({beside(total.sum), beside(total.squares), beside(total.minimum), beside(total.maximum)});
    }
    if (lane == 0) totals[col] = total;
  });
}

}  // namespace paraxis::detail::cuda
