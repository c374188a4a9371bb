// The TSQR kernel: Householder QR of a triangle stacked on a block of rows.

#include <algorithm>
#include <bit>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/rotations/cuda/tsqr.cuh"
#include "paraxis/primitives/rotations/reflector.hpp"

namespace paraxis::detail::cuda {
namespace {

constexpr int most_threads = 512;
constexpr int pairs_held = 16;  // Of rows, by each thread.

/// A thread block keeps a tile of rows in registers, with a team of threads for each column. Wider tables go
/// to cuSOLVER.
struct tile_plan {
  explicit tile_plan(index_t cols)
      : team(
            static_cast<int>(std::bit_floor<std::size_t>(std::min<index_t>(most_threads / cols, warp_size)))),
        threads(static_cast<int>(round_up(team * cols, warp_size))),
        rows(2 * pairs_held * team) {}

  [[nodiscard]] bool fits() const { return team >= 2; }

  int team;
  int threads;
  int rows;
};

using column_share = double2[pairs_held];

template <class Other>
__device__ double dot(const warp_team& team, const column_share& own, Other other) {
  double2 sums[2] = {};
#pragma unroll
  for (int i = 0; i < pairs_held; ++i) {
    const double2 pair = other(i);
    sums[i % 2].x += own[i].x * pair.x;
    sums[i % 2].y += own[i].y * pair.y;
  }
  return team_sum(team, (sums[0].x + sums[0].y) + (sums[1].x + sums[1].y));
}

__global__ void __launch_bounds__(most_threads)
    absorb_kernel(matrix_ref<double> triangles, matrix_ref<const double> rows, tile_plan plan) {
  // Double-buffered, so that a step needs only one barrier.
  __shared__ double2 tails[2][pairs_held * warp_size];
  __shared__ reflector<double> reflectors[2];
  const warp_team team(plan.team);
  const auto rank = static_cast<int>(team.rank());
  const auto cols = static_cast<int>(rows.cols);
  const int col = threadIdx.x / plan.team;
  const int last_step = col < cols ? col : -1;
  double* const above = &triangles(index_t{blockIdx.x} * cols, std::min(col, cols - 1));
  const double* const column = &rows(0, std::min(col, cols - 1));

  int side = 0;
  for (index_t top = index_t{blockIdx.x} * plan.rows; top < rows.rows;
       top += index_t{gridDim.x} * plan.rows) {
    const auto height = static_cast<int>(std::min<index_t>(plan.rows, rows.rows - top));
    const auto entry = [&](int i) {
      const int row = i * plan.team + rank;
      return row < height ? column[top + row] : 0;
    };
    column_share own;
#pragma unroll
    for (int i = 0; i < pairs_held; ++i) own[i] = {entry(2 * i), entry(2 * i + 1)};

    double next_head = last_step >= 0 ? above[0] : 0;
    for (int step = 0; step < cols; ++step, side ^= 1) {
      const double head = next_head;
      if (step < last_step) next_head = above[step + 1];
      double2* const tail = tails[side] + rank;
      if (step == last_step) {
#pragma unroll
        for (int i = 0; i < pairs_held; ++i) tail[i * plan.team] = own[i];
        const auto h = reflector<double>::of(head, dot(team, own, [&](int i) { return own[i]; }));
        team.sync();
        if (rank == 0) above[step] = (reflectors[side] = h).beta;
      }
      __syncthreads();
      if (step >= last_step) continue;

      const reflector<double> h = reflectors[side];
      const double amount =
          h.tau * (head + h.scale * dot(team, own, [&](int i) { return tail[i * plan.team]; }));
      if (rank == 0) above[step] = head - amount;
      const double along_tail = amount * h.scale;
#pragma unroll
      for (int i = 0; i < pairs_held; ++i) {
        const double2 pair = tail[i * plan.team];
        own[i].x -= along_tail * pair.x;
        own[i].y -= along_tail * pair.y;
      }
    }
  }
}

}  // namespace

index_t triangles_for(const session& gpu, index_t rows, index_t cols) {
  const tile_plan plan(cols);
  if (!plan.fits()) return 1;
  const index_t at_once = index_t{gpu.limits().multiprocessors} * (most_threads / plan.threads);
  return std::clamp<index_t>(rows / std::max<index_t>(plan.rows, 4 * cols), 1, at_once);
}

void absorb_rows(const session& gpu, const matrix_ref<double>& stack, index_t count) {
  const index_t top = count * stack.cols;
  if (const tile_plan plan(stack.cols); plan.fits())
    return launch(gpu, absorb_kernel, {count, plan.threads}, stack,
                  stack.middle_rows(top, stack.rows - top).read_only(), plan);
  factor_qr(gpu, stack);
  for_each_entry(gpu, top, top, [=] __device__(index_t col, index_t row) {
    if (row > col) stack(row, col) = 0;
  });
}

}  // namespace paraxis::detail::cuda
