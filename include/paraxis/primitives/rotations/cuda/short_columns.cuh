#pragma once

#include <algorithm>
#include <bit>

#include "paraxis/backend/cuda/packs.cuh"
#include "paraxis/primitives/rotations/kernels.hpp"

// Reflectors on columns so short that the products of the WY form would be too small to pay. A few lanes keep
// a column in their registers, and their block brings the reflectors through shared memory.
namespace paraxis::detail::cuda {

template <class S>
struct short_columns {
  using pack = entry_pack<S>;

  static constexpr int packs = sizeof(S) == 4 ? 4 : 8;  ///< For each lane.
  static constexpr int staged = 8;                      ///< Reflectors at a time.

  reflector_sequence<S> q;
  matrix_stack<S> target;
  int width;   ///< The lanes that share a column, a power of two.
  int blocks;  ///< For each matrix.

  [[nodiscard]] constexpr int height() const { return packs * width * pack::size; }

  /// Writes out reflectors [first, first + staged), with zeros for those that do not exist.
  __device__ void stage(index_t matrix, int first, S* vectors, S* taus) const {
    const matrix_ref<S> from = q.vectors[matrix];
    const auto count = static_cast<int>(from.cols);
    for (int row = threadIdx.x; row < height(); row += blockDim.x) {
      const S* entry = &from(row, first);
      S entries[staged];
#pragma unroll
      for (int i = 0; i < staged; ++i, entry += from.col_stride) {
        const bool is_stored = row > first + i && row < from.rows && first + i < count;
        entries[i] = is_stored ? *entry : static_cast<S>(row == first + i ? 1 : 0);
      }
#pragma unroll
      for (int i = 0; i < staged; ++i) vectors[i * height() + row] = entries[i];
    }
    if (const int i = threadIdx.x; i < staged)
      taus[i] = first + i < count ? q.taus[matrix * count + first + i] : S{};
  }

  /// The first `Skipped` of a lane's packs lie above the reflector.
  template <int Skipped>
  __device__ void reflect(pack (&x)[packs], const pack* vector, S tau) const {
    pack v[packs];
    S sums[2] = {};
#pragma unroll
    for (int i = Skipped; i < packs; ++i) {
      v[i] = vector[i * width];
#pragma unroll
      for (int e = 0; e < pack::size; ++e) sums[i % 2] += conjugate(v[i].at[e]) * x[i].at[e];
    }
    const S along = tau * sum_of_lanes(sums[0] + sums[1], width);
#pragma unroll
    for (int i = Skipped; i < packs; ++i) {
#pragma unroll
      for (int e = 0; e < pack::size; ++e) x[i].at[e] -= v[i].at[e] * along;
    }
  }
};

template <class S>
__global__ void __launch_bounds__(block_threads)
    short_columns_kernel(const __grid_constant__ short_columns<S> job) {
  using pack = entry_pack<S>;
  constexpr int packs = short_columns<S>::packs;
  constexpr int staged = short_columns<S>::staged;
  const index_t matrix = blockIdx.x / job.blocks;
  const int col = (blockIdx.x % job.blocks * blockDim.x + threadIdx.x) / job.width;
  const int rank = threadIdx.x & (job.width - 1);
  const int rows = col < job.target.cols() ? static_cast<int>(job.target.rows()) : 0;
  S* const column = &job.target[matrix](0, col);
  pack x[packs] = {};
  const auto for_own_rows = [&](auto body) {
#pragma unroll
    for (int i = 0; i < packs * pack::size; ++i) {
      const int row = (i / pack::size * job.width + rank) * pack::size + i % pack::size;
      if (row < rows) body(x[i / pack::size].at[i % pack::size], column[row]);
    }
  };
  for_own_rows([](S& own, S stored) { own = stored; });

  pack* const vectors = shared_memory<pack>();
  S* const taus = vectors[staged * packs * job.width].at;
  for (int first = (static_cast<int>(job.q.vectors.cols()) - 1) & -staged; first >= 0; first -= staged) {
    __syncthreads();
    job.stage(matrix, first, vectors->at, taus);
    __syncthreads();
    PARAXIS_ROLLED
    for (int i = staged - 1; i >= 0; --i) {
      const pack* vector = vectors + i * packs * job.width + rank;
      2 * first >= job.height() ? job.template reflect<packs / 2>(x, vector, taus[i])
                                : job.template reflect<0>(x, vector, taus[i]);
    }
  }
  for_own_rows([](S own, S& stored) { stored = own; });
}

template <class S>
bool reflect_directly(const executor& k, const reflector_sequence<S>& q, const matrix_stack<S>& target) {
  short_columns<S> job{q, target, 1, 1};
  // Many long columns are worth matrix products.
  const bool is_large = target.rows() > 256 && target.count * target.cols() > 1024;
  if (is_large || target.rows() > warp_size * job.height() || target.first.row_stride != 1) return false;
  job.width = static_cast<int>(std::bit_ceil<std::size_t>(ceil_div(target.rows(), job.height())));
  const auto threads =
      static_cast<int>(std::min<index_t>(round_up(target.cols() * job.width, warp_size), block_threads));
  job.blocks = static_cast<int>(ceil_div(target.cols() * job.width, threads));
  launch(k.gpu(), short_columns_kernel<S>,
         {target.count * job.blocks, threads, job.staged * (job.height() + 1) * sizeof(S)}, job);
  return true;
}

}  // namespace paraxis::detail::cuda
