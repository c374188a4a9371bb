#pragma once

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/core/partition.hpp"
#include "paraxis/primitives/jacobi/block_pairs.hpp"
#include "paraxis/primitives/jacobi/kernels.hpp"

// One step of a block Jacobi sweep.
namespace paraxis::detail::cuda {

/// A padded stride, to avoid bank conflicts.
inline constexpr int padded_pair = widest_pair + 1;

inline constexpr int gram_tile = 4;
inline constexpr int gram_tiles_across = widest_pair / gram_tile;
inline constexpr int gram_threads = gram_tiles_across * gram_tiles_across;

template <class Body>
__device__ void for_upper_tile(Body body) {
#pragma unroll
  for (int j = 0; j < gram_tile; ++j) {
#pragma unroll
    for (int i = 0; i <= j; ++i) body(i, j);
  }
}

/// A block sums one piece of one pair's rows. Each thread keeps a tile of the Gram matrix in registers.
template <class S>
__global__ void __launch_bounds__(gram_threads)
    pair_products_kernel(matrix_ref<const S> matrix, block_step<S> step, partition pieces, S* partials) {
  constexpr int warps = gram_threads / warp_size;
  __shared__ S slab[widest_pair][warp_size + 1];
  const block_pair pair = step.pair(blockIdx.x / pieces.count());
  if (pair.size == 0) return;
  const index_t piece = blockIdx.x % pieces.count();
  const index_t end = pieces.first(piece) + pieces.size(piece);
  const int lane = threadIdx.x % warp_size;
  const auto row_of = [](int i) { return threadIdx.x % gram_tiles_across + i * gram_tiles_across; };
  const auto col_of = [](int j) { return threadIdx.x / gram_tiles_across + j * gram_tiles_across; };

  S sums[gram_tile][gram_tile]{};
  for (index_t row = pieces.first(piece) + lane; row - lane < end; row += warp_size) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < widest_pair / warps; ++i) {
      const int col = i * warps + threadIdx.x / warp_size;
      slab[col][lane] = row < end && col < pair.size ? matrix(row, pair[col]) : S{};
    }
    __syncthreads();
#pragma unroll 4
    for (int at = 0; at < warp_size; ++at) {
      for_upper_tile(
          [&](int i, int j) { sums[i][j] += conjugate(slab[row_of(i)][at]) * slab[col_of(j)][at]; });
    }
  }
  S* gram = partials + blockIdx.x * step.slot_size;
  for_upper_tile([&](int i, int j) { gram[row_of(i) + col_of(j) * widest_pair] = sums[i][j]; });
}

/// Adds the pieces' upper triangles in order, and mirrors the result.
template <class S>
struct add_pair_products {
  block_step<S> step;
  index_t pieces;
  const S* partials;

  __device__ void operator()(index_t entry, index_t slot) const {
    const index_t row = entry % widest_pair;
    const index_t col = entry / widest_pair;
    const matrix_ref<S> gram = step.matrix(step.blocks, slot);
    if (row > col || col >= gram.cols) return;
    S sum{};
    for (index_t piece = 0; piece < pieces; ++piece)
      sum += partials[(slot * pieces + piece) * step.slot_size + entry];
    gram(row, col) = row == col ? static_cast<S>(real_part(sum)) : sum;
    gram(col, row) = conjugate(gram(row, col));
  }
};

/// A block sweeps one pair's small matrix in shared memory.
template <class S>
__global__ void __launch_bounds__(block_threads)
    sweep_pairs_kernel(block_step<S> step, rotation_threshold<real_of<S>> threshold) {
  constexpr int families = is_complex<S> ? 2 : 3;  // Only real matrices have left rotations of their own.
  __shared__ S small[families][widest_pair * padded_pair];
  __shared__ planned_rotation<S> rotations[widest_block];
  const block_team team;
  const two_sided_problem<S> stored = step.problem(blockIdx.x);
  const auto shared = [&](int family, const matrix_ref<S>& like) {
    return matrix_ref<S>{small[family], like.rows, like.cols, 1, padded_pair};
  };
  const auto copy = [&](const matrix_ref<S>& from, const matrix_ref<S>& to) {
    share_grid(team, to.rows, to.cols, [&](index_t row, index_t col) { to(row, col) = from(row, col); });
  };

  const two_sided_problem<S> problem{shared(0, stored.a), shared(families - 1, stored.left),
                                     shared(1, stored.right)};
  copy(stored.a, problem.a);
  const bool rotated = sweep_block(team, problem, step.inner_schedule(blockIdx.x), threshold, rotations);
  step.record(team, blockIdx.x, problem.a, rotated);
  if (!rotated) return;
  copy(problem.a, stored.a);
  copy(problem.left, stored.left);
  copy(problem.right, stored.right);
}

template <class S>
void sweep_pairs(const executor& k, const block_step<S>& step,
                 const rotation_threshold<real_of<S>>& threshold) {
  launch(k.gpu(), sweep_pairs_kernel<S>, {step.slots()}, step, threshold);
}

inline constexpr int rotating_threads = 128;

/// A thread holds one row of a pair in registers.
template <class S>
__global__ void __launch_bounds__(rotating_threads)
    rotate_block_pairs_kernel(matrix_ref<S> matrix, block_step<S> step, pair_side side) {
  __shared__ S weights[widest_pair][widest_pair];
  const index_t bands = ceil_div(matrix.rows, rotating_threads);
  const index_t slot = blockIdx.x / bands;
  if (step.states[slot].rotated_in_step == 0) return;
  const block_pair pair = step.pair(slot);
  share_grid(block_team{}, widest_pair, pair.size, [&](index_t row, index_t col) {
    weights[col][row] = row < pair.size ? step.weight(side, slot, row, col) : S{};
  });
  __syncthreads();

  const index_t row = blockIdx.x % bands * rotating_threads + threadIdx.x;
  if (row >= matrix.rows) return;
  S old[widest_pair];
#pragma unroll
  for (int i = 0; i < widest_pair; ++i) old[i] = i < pair.size ? matrix(row, pair[i]) : S{};
#pragma unroll 4
  for (int col = 0; col < pair.size; ++col) {
    S sum{};
#pragma unroll
    for (int i = 0; i < widest_pair; ++i) sum += old[i] * weights[col][i];
    matrix(row, pair[col]) = sum;
  }
}

template <class S>
void rotate_block_pairs(const executor& k, const matrix_ref<S>& columns, const block_step<S>& step,
                        pair_side side) {
  launch(k.gpu(), rotate_block_pairs_kernel<S>,
         {step.slots() * ceil_div(columns.rows, rotating_threads), rotating_threads}, columns, step, side);
}

template <class S>
void sweep_column_pairs(const executor& k, const matrix_ref<S>& x, const block_step<S>& step,
                        const rotation_threshold<real_of<S>>& threshold) {
  const index_t blocks_wanted = index_t{8} * k.gpu().limits().multiprocessors;
  const auto pieces = partition::into(x.rows, ceil_div(blocks_wanted, step.slots()), 2 * warp_size);
  const buffer<S> partials = k.allocate<S>(step.slots() * pieces.count(), step.slot_size);
  launch(k.gpu(), pair_products_kernel<S>, {partials.rows(), gram_threads}, x.read_only(), step, pieces,
         partials.data());
  k.for_entries(step.slot_size, step.slots(), add_pair_products<S>{step, pieces.count(), partials.data()});
  sweep_pairs(k, step, threshold);
  rotate_block_pairs(k, x, step, pair_side::right);
}

}  // namespace paraxis::detail::cuda
