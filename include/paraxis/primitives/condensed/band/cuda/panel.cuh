#pragma once

#include "paraxis/backend/cuda/board.cuh"
#include "paraxis/primitives/condensed/band/kernels.hpp"

// QR of a tall panel in one kernel. A lane has a column, and a warp has some rows in its registers. One sum
// over all the blocks gives a column's norm, and its products with the other columns.
namespace paraxis::detail::cuda {

static_assert(band_width == warp_size);

inline constexpr int panel_warps = 8;
inline constexpr int panel_warp_rows = 16;
inline constexpr int panel_block_rows = panel_warps * panel_warp_rows;

/// Each lane's sum over the warps of a block.
template <class R>
__device__ number_pair<R> sum_over_warps(number_pair<R> own,
                                         number_pair<R> (&parts)[panel_warps][warp_size]) {
  parts[threadIdx.x / warp_size][lane_index()] = own;
  __syncthreads();
  number_pair<R> sum{};
#pragma unroll
  for (const auto& part : parts)
    sum = {sum.first + part[lane_index()].first, sum.second + part[lane_index()].second};
  return sum;
}

template <class R>
__global__ void __launch_bounds__(panel_warps* warp_size)
    panel_kernel(matrix_ref<R> panel, panel_factors<R> out, board_set<R> boards) {
  __shared__ number_pair<R> parts[2][panel_warps][warp_size];
  __shared__ R products[band_width][band_width + 1];  // V'V below the diagonal, and the taus on it.
  const int col = lane_index();
  const int top = blockIdx.x * panel_block_rows + threadIdx.x / warp_size * panel_warp_rows;
  R x[panel_warp_rows];
#pragma unroll
  for (int i = 0; i < panel_warp_rows; ++i)
    x[i] = top + i < panel.rows && col < panel.cols ? panel(top + i, col) : 0;

  for (int j = 0; j < band_width; ++j) {
    R column[panel_warp_rows];
    number_pair<R> own{};  // The product with column j below row j, and the entry in that row.
#pragma unroll
    for (int i = 0; i < panel_warp_rows; ++i) {
      column[i] = __shfl_sync(whole_warp, top + i > j ? x[i] : 0, j);
      own = {own.first + column[i] * x[i], top + i == j ? x[i] : own.second};
    }
    own = sum_over_warps(own, parts[0]);
    const board<R> sums = boards.at(j % 2, j / 2);
    if (threadIdx.x < warp_size) sums.post(blockIdx.x * warp_size + col, own);
    own = {};
    sums.template collect<4>(threadIdx.x, gridDim.x * warp_size, blockDim.x,
                             [&](int /*place*/, number_pair<R> part) {
                               own = {own.first + part.first, own.second + part.second};
                             });
    const auto [dot, entry] = sum_over_warps(own, parts[1]);

    const auto h = reflector<R>::of(__shfl_sync(whole_warp, entry, j), __shfl_sync(whole_warp, dot, j));
    const R along = entry + h.scale * dot;
    if (threadIdx.x < warp_size) products[j][col] = col == j ? h.tau : along;
    const R weight = col > j ? h.tau * along : 0;
#pragma unroll
    for (int i = 0; i < panel_warp_rows; ++i) {
      const R v = top + i == j ? 1 : column[i] * h.scale;
      x[i] = col == j && top + i >= j ? (top + i == j ? h.beta : v) : x[i] - weight * v;
    }
  }
  __syncthreads();

#pragma unroll
  for (int i = 0; i < panel_warp_rows; ++i) {
    if (top + i >= panel.rows) continue;
    if (col < panel.cols) panel(top + i, col) = x[i];
    x[i] = top + i > col ? x[i] : static_cast<R>(top + i == col);
    out.v(top + i, col) = out.v_again(top + i, col) = x[i];
  }
  // Column j of V T is tau_j (v_j - the earlier columns times their reflectors' products with v_j).
  for (int j = 0; j < band_width; ++j) {
    const R weight = col > j ? products[j][j] * products[col][j] : 0;
#pragma unroll
    for (int i = 0; i < panel_warp_rows; ++i) x[i] -= weight * __shfl_sync(whole_warp, x[i], j);
  }
#pragma unroll
  for (int i = 0; i < panel_warp_rows; ++i) {
    if (top + i < panel.rows) out.vt(top + i, col) = products[col][col] * x[i];
  }
  if (top == 0 && col < panel.rows && col < panel.cols) out.taus[col] = products[col][col];
}

inline launch_shape panel_shape(index_t rows) {
  return {ceil_div(rows, panel_block_rows), panel_warps * warp_size, 0, true};
}

template <class R>
void factor_panel(const executor& k, const matrix_ref<R>& panel, const panel_factors<R>& out) {
  const launch_shape shape = panel_shape(panel.rows);
  const cleared_boards<R> boards(k.gpu(), 2, shape.blocks * warp_size);
  launch(k.gpu(), panel_kernel<R>, shape, panel, out, boards.ref());
}

}  // namespace paraxis::detail::cuda
