#pragma once

#include <algorithm>

#include "paraxis/backend/cuda/board.cuh"
#include "paraxis/primitives/condensed/cuda/slab.cuh"
#include "paraxis/primitives/condensed/kernels.hpp"
#include "paraxis/primitives/rotations/reflector.hpp"

// A whole tridiagonalisation or bidiagonalisation in one kernel.
//
// Some blocks share a matrix by columns. In each step a block makes one pass over its columns, and posts two
// numbers for each: its product with the last reflector, and its entry in the row that is to be cleared next.
// From those every block works out the same update and the same next reflector, so there is no other waiting.
// A bidiagonalisation alternates between the matrix and its adjoint, and a Hermitian matrix is its own.
namespace paraxis::detail::cuda {

template <class S>
struct chip_job {
  reduction_job<S> matrices;
  chip_plan plan;
  board_set<S> boards;    ///< Two for each matrix, used in turn.
  entry_pack<S>* spills;  ///< For each block.
};

template <class S, bool IsHermitian>
class chip_reduction {
 public:
  using R = real_of<S>;

  __device__ chip_reduction(const chip_job<S>& job, index_t matrix)
      : job_(job), plan_(job.plan), matrix_(matrix), block_(blockIdx.x % job.plan.blocks) {
    auto* const packs =
        shared_memory<entry_pack<S>>() + plan_.sides[0].near_packs() + plan_.sides[1].near_packs();
    partial_ = packs->at;
    scalars_ = packs[plan_.partial_packs()].at;
    inbox_ = vectors(1).v + 3 * plan_.sides[1].rows;
  }

  __device__ void run() {
    load();
    // With no update owed and no reflector, the first pass only hands out column 0.
    pass(other_than(0), 0, 0, 0, S{});
    S tau{};
    for (int step = 0;; ++step) {
      const int side = IsHermitian ? 0 : step % 2;
      const int col = IsHermitian ? step : step / 2;
      const int top = IsHermitian ? step + 1 : (step + 1) / 2;
      const reflector<S> h = next_reflector(side, step, top, tau);
      if (top == plan_.sides[side].rows) break;
      const bool is_last = col + 1 == plan_.sides[side].cols;
      if (!is_last) pass(side, step + 1, top, col + 1, h.scale);
      keep_reflector(side, top, col, h);
      if (is_last) break;
      tau = h.tau;
    }
    __syncthreads();
  }

 private:
  static __device__ int other_than(int side) { return IsHermitian ? 0 : 1 - side; }

  [[nodiscard]] __device__ bool is_alone() const { return plan_.blocks == 1; }

  [[nodiscard]] __device__ row_vectors<S> vectors(int side) const {
    const int rows = plan_.sides[side].rows;
    S* first = scalars_ + chip_plan::scalars + side * 3 * plan_.sides[0].rows;
    return {first, first + rows, first + 2 * rows};
  }

  [[nodiscard]] __device__ column_slab<S> slab(int side) const {
    const slab_shape& before = plan_.sides[0];
    return {plan_.sides[side], block_, plan_.blocks,
            shared_memory<entry_pack<S>>() + side * before.near_packs(),
            job_.spills + index_t{blockIdx.x} * plan_.far_packs() + side * before.far_packs()};
  }

  [[nodiscard]] __device__ board<S> board_of(int step) const {
    return job_.boards.at(2 * matrix_ + step % 2, step / 2);
  }

  /// This thread's first row from `from` on. A row of the vectors always has the same thread.
  static __device__ int own_row(int from) { return from + ((threadIdx.x - from) & (blockDim.x - 1)); }

  __device__ void load() const {
    const matrix_ref<S> a = job_.matrices.a[matrix_];
    if (!IsHermitian) slab(0).load([&](int row, int col) { return a(row, col); });
    slab(other_than(0)).load([&](int row, int col) { return conjugate(a(col, row)); });
    for (S* entry = vectors(0).v + threadIdx.x; entry < inbox_; entry += blockDim.x) *entry = S{};
    __syncthreads();
  }

  /// Posts what `step` needs. Each block adds a message after the last column's, even one that has no columns
  /// left, so that none can fall two steps behind.
  __device__ void pass(int side, int step, int top, int left, S scale) const {
    const row_vectors<S> other = vectors(other_than(side));
    const board<S> out = board_of(step);
    slab(side).update_and_multiply(top, left, vectors(side), other, partial_,
                                   [&](int col, S product, S first) {
                                     product = product * scale + first;
                                     if (!is_alone()) return out.post(col, {product, first});
                                     other.w[col] = product;
                                     inbox_[col] = first;
                                   });
    if (!is_alone() && threadIdx.x == 0) out.post(plan_.sides[side].cols + block_, {});
  }

  /// Calls `then(row, product, entry)` with what the last pass posted for this thread's rows.
  template <class Then>
  __device__ void receive(int side, int step, int from, Then then) const {
    const int rows = plan_.sides[side].rows;
    if (is_alone()) {
      __syncthreads();
      for (int i = own_row(from); i < rows; i += blockDim.x) then(i, vectors(side).w[i], inbox_[i]);
      return;
    }
    board_of(step).template collect<sizeof(S) < 16 ? 4 : 2>(own_row(from), rows + plan_.blocks, blockDim.x,
                                                            [&](int i, const number_pair<S>& arrived) {
                                                              if (i < rows)
                                                                then(i, arrived.first, arrived.second);
                                                            });
  }

  /// Finishes the update that the last reflector, of `tau`, owes. Then finds the next one, from row `top`
  /// down.
  __device__ reflector<S> next_reflector(int side, int step, int top, S tau) const {
    const row_vectors<S> own = vectors(side);
    const int rows = plan_.sides[side].rows;
    S& head = scalars_[chip_plan::scalars - 1];
    R tail = 0;
    const auto take = [&](int i, S w, S x) {
      own.w[i] = w;
      own.x[i] = i > top ? x : S{};
      if (i == top) head = x;
      if (i > top) tail += squared(x);
    };
    if constexpr (IsHermitian) {
      R along = 0;
      receive(side, step, step, [&](int i, S product, S entry) {
        own.w[i] = product;
        own.x[i] = entry;
        along += real_part(conjugate(own.v[i]) * product);
      });
      const R shift = squared(tau) * block_sum(along, 0) / 2;
      const S first = tau * own.w[step] - static_cast<S>(shift);
      if (block_ == 0 && own_row(step) == step)
        job_.matrices.a[matrix_](step, step) = static_cast<S>(real_part(own.x[step]) - 2 * real_part(first));
      for (int i = own_row(top); i < rows; i += blockDim.x) {
        const S w = tau * own.w[i] - own.v[i] * shift;
        take(i, w, own.x[i] - own.v[i] * conjugate(first) - w);
      }
    } else {
      receive(side, step, top,
              [&](int i, S product, S entry) { take(i, tau * product, entry - tau * product); });
    }
    tail = block_sum(tail, 1);
    return reflector<S>::of(top < rows ? head : S{}, tail);
  }

  /// Scales x into v, and stores it where LAPACK would. The blocks take turns at that.
  __device__ void keep_reflector(int side, int top, int col, const reflector<S>& h) const {
    const row_vectors<S> own = vectors(side);
    const matrix_ref<S> a = job_.matrices.a[matrix_];
    const matrix_ref<S> out = side == 0 ? a : a.transposed();
    const bool stores = is_alone() || col % plan_.blocks == block_;
    for (int i = own_row(top); i < plan_.sides[side].rows; i += blockDim.x) {
      const S v = i == top ? S{1} : own.x[i] * h.scale;
      own.v[i] = v;
      if (stores) out(i, col) = i == top ? static_cast<S>(h.beta) : v;
    }
    if (!stores || threadIdx.x != 0) return;
    const index_t count = std::min(out.rows - (IsHermitian ? 1 : side), out.cols);
    (side == 0 ? job_.matrices.column_taus : job_.matrices.row_taus)[matrix_ * count + col] = h.tau;
  }

  /// It has one barrier, so two sums in a row need different `slot`s.
  __device__ R block_sum(R value, int slot) const {
    R* by_warp = reinterpret_cast<R*>(scalars_) + slot * most_chip_threads / warp_size;
    value = team_sum(warp_team(), value);
    if (lane_index() == 0) by_warp[threadIdx.x / warp_size] = value;
    __syncthreads();
    const int warps = blockDim.x / warp_size;
    value = by_warp[threadIdx.x & (warps - 1)];
    for (int gap = warps / 2; gap > 0; gap /= 2) value += __shfl_xor_sync(whole_warp, value, gap);
    return value;
  }

  const chip_job<S>& job_;
  const chip_plan& plan_;
  index_t matrix_;
  int block_;
  S* partial_;
  S* scalars_;
  S* inbox_;
};

template <class S, bool IsHermitian>
__global__ void __launch_bounds__(most_chip_threads, 1) chip_kernel(const __grid_constant__ chip_job<S> job) {
  const index_t groups = gridDim.x / job.plan.blocks;
  for (index_t matrix = blockIdx.x / job.plan.blocks; matrix < job.matrices.a.count; matrix += groups)
    chip_reduction<S, IsHermitian>(job, matrix).run();
}

template <class S>
bool reduce_on_chip(const executor& k, const reduction_job<S>& job) {
  const session& gpu = k.gpu();
  const auto plan =
      chip_plan::of(gpu.limits(), sizeof(S), job.a.rows(), job.a.cols(), job.is_hermitian(), job.a.count);
  if (!plan) return false;
  const auto kernel = job.is_hermitian() ? chip_kernel<S, true> : chip_kernel<S, false>;
  launch_shape shape{0, plan->threads, static_cast<std::size_t>(plan->shared_bytes()), plan->blocks > 1};
  const index_t groups = blocks_at_once(gpu, kernel, shape) / plan->blocks;
  shape.blocks = plan->blocks * (shape.is_cooperative ? std::min(job.a.count, groups) : job.a.count);
  const cleared_boards<S> boards(gpu, shape.is_cooperative ? 2 * job.a.count : 0,
                                 plan->longest() + plan->blocks);
  const auto spills = gpu.allocate<entry_pack<S>>(shape.blocks, plan->far_packs());
  launch(gpu, kernel, shape, chip_job<S>{job, *plan, boards.ref(), spills.data()});
  return true;
}

}  // namespace paraxis::detail::cuda
