#pragma once

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/data/mapped_table.hpp"

// The split-K partial results of a syrk, and their reduction.
namespace paraxis::detail::cuda {

/// The cell at this place in a lower triangle that is numbered row by row.
__device__ inline cell triangle_cell(index_t place) {
  const auto row = static_cast<index_t>((sqrt(8.0 * place + 2) - 1) / 2);
  return {row, place - row * (row + 1) / 2};
}

/// Lower triangles, one below another, and a row of totals for each.
struct syrk_partials {
  buffer<double> triangles;
  buffer<column_total> totals;
};

/// Sums the segments' lower triangles, or their diagonal blocks if rows were folded, into both triangles of
/// `out`.
inline void add_triangles(const session& gpu, matrix_ref<const double> partials, matrix_ref<double> out,
                          bool keeps_earlier) {
  const auto terms = static_cast<int>(partials.rows / out.rows);
  const auto fold = static_cast<int>(partials.cols / out.cols);
  const int lanes = terms >= warp_size && out.rows <= 256 ? warp_size : 1;
  for_each_entry(gpu, out.rows * out.cols, lanes, [=] __device__(index_t entry, index_t lane) {
    const index_t row = entry / out.cols;
    const index_t col = entry % out.cols;
    if (col > row) return;
    double sum = 0;
#pragma unroll 4
    for (auto term = static_cast<int>(lane); term < terms; term += lanes) {
      sum += partials(term * out.rows + row, term % fold * out.cols + col);
    }
    for (int gap = lanes / 2; gap > 0; gap /= 2) sum += __shfl_xor_sync(whole_warp, sum, gap);
    if (lane == 0) out(row, col) = out(col, row) = keeps_earlier ? out(row, col) + sum : sum;
  });
}

}  // namespace paraxis::detail::cuda
