#pragma once

#include <algorithm>
#include <optional>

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
  index_t tau_spacings[2];
  int stop;  ///< At this column, if there is one, what is left goes back to global memory.
  chip_plan plan;
  board_set<S> boards;    ///< Two for each matrix, used in turn.
  entry_pack<S>* spills;  ///< For each block.
};

/// A block that `IsAlone` holds a whole matrix, which saves it the messages and half its registers.
template <class S, bool IsHermitian, bool IsAlone>
class chip_reduction {
 public:
  __device__ chip_reduction(const chip_job<S>& job, index_t matrix)
      : plan_(job.plan),
        job_(job),
        matrix_(matrix),
        block_(IsAlone ? 0 : blockIdx.x % plan_.blocks),
        boards_(job.boards.from(2 * matrix)),
        columns_(slab_of(0)),
        rows_(slab_of(1)) {}

  __device__ void run() {
    const matrix_ref<S> a = job_.matrices.a[matrix_];
    if (!IsHermitian) columns_.load([&](int row, int col) { return a(row, col); });
    (IsHermitian ? columns_ : rows_).load([&](int row, int col) { return conjugate(a(col, row)); });
    PARAXIS_ROLLED
    for (S* entry = scalars() + threadIdx.x; entry < inbox(); entry += blockDim.x) *entry = S{};
    // With no update owed and no reflector, the first pass only hands out column 0.
    pass<other_than(0)>(0, 0, 0);
    __syncthreads();
    for (int col = 0;; ++col) {
      if constexpr (IsHermitian) {
        if (!clear_column<0>(col, col + 1, col)) break;
      } else {
        if (!clear_column<0>(2 * col, col, col) || !clear_column<1>(2 * col + 1, col + 1, col)) break;
      }
    }
    __syncthreads();
  }

 private:
  using R = real_of<S>;
  using pack = entry_pack<S>;

  static constexpr int other_than(int side) { return IsHermitian ? 0 : 1 - side; }

  [[nodiscard]] __device__ static S* shared_at(int packs) { return shared_memory<pack>()[packs].at; }
  [[nodiscard]] __device__ S* scalars() const { return shared_at(0); }
  [[nodiscard]] __device__ S* inbox() const { return shared_at(plan_.layout.inbox); }

  [[nodiscard]] __device__ row_vectors<S> vectors(int side) const {
    const auto& at = plan_.layout.vectors[side];
    return {shared_at(at[0]), shared_at(at[1]), shared_at(at[2])};
  }

  [[nodiscard]] __device__ column_slab<S, !IsAlone> slab_of(int side) const {
    return {plan_.sides[side], block_, plan_.blocks, shared_memory<pack>() + plan_.layout.slabs[side],
            job_.spills + index_t{blockIdx.x} * plan_.far_packs() + side * plan_.sides[0].far_packs()};
  }

  /// This thread's first row from `from` on. A row of the vectors always has the same thread.
  static __device__ int own_row(int from) { return from + ((threadIdx.x - from) & (blockDim.x - 1)); }

  /// Zeroes a column below `top`, and returns whether there is more to do. The pass needs no norm, so that is
  /// found while the messages travel.
  template <int Side>
  __device__ bool clear_column(int step, int top, int col) {
    const R tail = IsHermitian ? take_hermitian_column(step) : take_column<Side>(step, top);
    if (top == plan_.sides[Side].rows) return false;
    const bool is_last = col + 1 == plan_.sides[Side].cols;
    if (!is_last) pass<Side>(step + 1, top, col + 1);
    if (Side == 0 && col == job_.stop) return hand_back(top, col);
    const R squares = block_sum(tail, IsHermitian ? 1 : Side);
    last_ = reflector<S>::of(head<Side>(), squares);
    keep_reflector<Side>(top, col);
    return !is_last;
  }

  /// Posts what `step` needs. Each block adds a message after the last column's, even one that has no columns
  /// left, so that none can fall two steps behind.
  template <int Side>
  __device__ void pass(int step, int top, int left) {
    const row_vectors<S> other = vectors(other_than(Side));
    const board<S> out = boards_.at(step & 1, step >> 1);
    __syncthreads();
    (Side == 0 ? columns_ : rows_)
        .update_and_multiply(top, left, vectors(Side), other, shared_at(plan_.layout.partial),
                             [&](int col, S product, S first) {
                               if constexpr (IsAlone) {
                                 other.w[col] = product;
                                 inbox()[col] = first;
                               } else {
                                 out.post(col, {product, first});
                               }
                             });
    if (!IsAlone && threadIdx.x == blockDim.x - 1) out.post(plan_.sides[Side].cols + block_, {});
  }

  /// Calls `then(row, the last reflector's product, entry)` for this thread's rows.
  template <int Side, class Then>
  __device__ void receive(int step, int from, Then then) const {
    const int rows = plan_.sides[Side].rows;
    const auto open = [&](int i, const number_pair<S>& arrived) {
      if (i < rows) then(i, arrived.first * last_.scale + arrived.second, arrived.second);
    };
    if constexpr (IsAlone) {
      PARAXIS_ROLLED
      for (int i = own_row(from); i < rows; i += blockDim.x) open(i, {vectors(Side).w[i], inbox()[i]});
    } else if (rows + plan_.blocks - from <= static_cast<int>(blockDim.x)) {
      boards_.at(step & 1, step >> 1)
          .template collect<1>(own_row(from), rows + plan_.blocks, blockDim.x, open);
    } else {
      boards_.at(step & 1, step >> 1)
          .template collect<(sizeof(S) < 16 ? 5 : 2)>(own_row(from), rows + plan_.blocks, blockDim.x, open);
    }
  }

  template <int Side>
  [[nodiscard]] __device__ S& head() const {
    return scalars()[chip_plan::scalars - 1 - Side];
  }

  /// Stores a row of the update and of the next column. Returns what it adds to the squares below `top`.
  template <int Side>
  __device__ R take_row(int i, int top, S w, S x) const {
    if (i == top) head<Side>() = x;
    x = i > top ? x : S{};
    vectors(Side).w[i] = w;
    vectors(Side).x[i] = x;
    return squared(x);
  }

  // These two finish the update that the last reflector owes, and apply it to the next column.

  template <int Side>
  __device__ R take_column(int step, int top) const {
    R tail = 0;
    receive<Side>(step, top, [&](int i, S product, S entry) {
      tail += take_row<Side>(i, top, last_.tau * product, entry - last_.tau * product);
    });
    return tail;
  }

  __device__ R take_hermitian_column(int col) const {
    const row_vectors<S> own = vectors(0);
    R along = 0;
    receive<0>(col, col, [&](int i, S product, S entry) {
      own.w[i] = product;
      own.x[i] = entry;
      along += real_part(conjugate(own.v[i]) * product);
    });
    const R shift = squared(last_.tau) * block_sum(along, 0) / 2;
    const S first = last_.tau * own.w[col] - static_cast<S>(shift);
    R tail = 0;
    PARAXIS_ROLLED
    for (int i = own_row(col + 1); i < plan_.sides[0].rows; i += blockDim.x) {
      const S w = last_.tau * own.w[i] - own.v[i] * shift;
      tail += take_row<0>(i, col + 1, w, own.x[i] - own.v[i] * conjugate(first) - w);
    }
    if (block_ == 0 && own_row(col) == col)
      job_.matrices.a[matrix_](col, col) = static_cast<S>(real_part(own.x[col]) - 2 * real_part(first));
    return tail;
  }

  /// Scales x into v. The last block, which has the fewest columns, stores it where LAPACK would.
  template <int Side>
  __device__ void keep_reflector(int top, int col) const {
    const row_vectors<S> own = vectors(Side);
    const matrix_ref<S> a = Side == 0 ? job_.matrices.a[matrix_] : job_.matrices.a[matrix_].transposed();
    const bool stores = block_ + 1 == plan_.blocks;
    S* const column = &a(0, col);
    PARAXIS_ROLLED
    for (int i = own_row(top); i < plan_.sides[Side].rows; i += blockDim.x) {
      const S v = own.x[i] * last_.scale;
      own.v[i] = i == top ? S{1} : v;
      if (stores) column[i * a.row_stride] = i == top ? static_cast<S>(last_.beta) : v;
    }
    if (!stores || threadIdx.x != 0) return;
    (Side == 0 ? job_.matrices.column_taus
               : job_.matrices.row_taus)[matrix_ * job_.tau_spacings[Side] + col] = last_.tau;
  }

  /// Stores the matrix from (col, col) on, once a pass has brought it up to date.
  __device__ bool hand_back(int top, int col) const {
    const matrix_ref<S> a = job_.matrices.a[matrix_];
    columns_.store(top, col + 1, [&](int i, int j, S entry) {
      if constexpr (IsHermitian) {
        a(j, i) = conjugate(entry);
      } else {
        a(i, j) = entry;
      }
    });
    for (int i = own_row(top); block_ == 0 && i < a.rows; i += blockDim.x) {
      a(i, col) = i == top ? head<0>() : vectors(0).x[i];
      if (IsHermitian) a(col, i) = conjugate(a(i, col));
    }
    return false;
  }

  /// It has one barrier, so two sums in a row need different `slot`s.
  __device__ R block_sum(R value, int slot) const {
    constexpr int most_warps = most_chip_threads / warp_size;
    R* by_warp = reinterpret_cast<R*>(scalars()) + slot * most_warps;
    value = sum_of_lanes(value, warp_size);
    if (lane_index() == 0) by_warp[threadIdx.x / warp_size] = value;
    __syncthreads();
    if (blockDim.x == warp_size) return value;
    R sums[2] = {};
#pragma unroll
    for (int i = 0; i < most_warps; ++i) sums[i % 2] += by_warp[i];
    return sums[0] + sums[1];
  }

  const chip_plan& plan_;
  const chip_job<S>& job_;
  index_t matrix_;
  int block_;
  board_set<S> boards_;
  column_slab<S, !IsAlone> columns_;
  column_slab<S, !IsAlone> rows_;  // The adjoint's columns.
  reflector<S> last_{};
};

template <class S, bool IsHermitian, bool IsAlone>
__global__ void __launch_bounds__(most_chip_threads, IsAlone && sizeof(S) == 4 ? 2 : 1)
    chip_kernel(const __grid_constant__ chip_job<S> job) {
  const index_t groups = gridDim.x / job.plan.blocks;
  for (index_t matrix = blockIdx.x / job.plan.blocks; matrix < job.matrices.a.count; matrix += groups)
    chip_reduction<S, IsHermitian, IsAlone>(job, matrix).run();
}

template <class S>
void launch_reduction(const session& gpu, chip_job<S> job) {
  const chip_plan& plan = job.plan;
  const index_t count = job.matrices.a.count;
  const bool is_alone = plan.blocks == 1 && plan.far_packs() == 0;
  const auto kernel = job.matrices.is_hermitian()
                          ? (is_alone ? chip_kernel<S, true, true> : chip_kernel<S, true, false>)
                          : (is_alone ? chip_kernel<S, false, true> : chip_kernel<S, false, false>);
  launch_shape shape{0, plan.threads, static_cast<std::size_t>(plan.shared_bytes()), !is_alone};
  const index_t groups = blocks_at_once(gpu, kernel, shape) / plan.blocks;
  shape.blocks = plan.blocks * (is_alone ? count : std::min(count, groups));
  const cleared_boards<S> boards(gpu, is_alone ? 0 : 2 * count, plan.longest() + plan.blocks);
  const auto spills = gpu.allocate<entry_pack<S>>(shape.blocks, plan.far_packs());
  job.boards = boards.ref();
  job.spills = spills.data();
  launch(gpu, kernel, shape, job);
}

/// Where matrices must wait their turn, they are dealt out anew as they shrink, so that more fit at once.
template <class S>
bool reduce_on_chip(const executor& k, const reduction_job<S>& whole) {
  const device_limits& limits = k.gpu().limits();
  const auto plan_for = [&](const matrix_stack<S>& a) {
    return chip_plan::of(limits, sizeof(S), a.rows(), a.cols(), whole.is_hermitian(), a.count);
  };
  const std::optional<chip_plan> first = plan_for(whole.a);
  if (!first) return false;
  const index_t lefts = whole.a.diagonals().rows - (whole.is_hermitian() ? 1 : 0);
  chip_job<S> job{whole, {lefts, whole.a.corner(0, 1).diagonals().rows}, 0, *first, {}, nullptr};
  while (true) {
    reduction_job<S>& rest = job.matrices;
    const auto size = static_cast<int>(rest.a.diagonals().rows);
    const bool has_queue = size > 100 && rest.a.count * job.plan.blocks > limits.multiprocessors;
    const std::optional<chip_plan> next =
        has_queue ? plan_for(rest.a.corner(size / 5, size / 5)) : std::nullopt;
    job.stop = next ? size / 5 : -1;
    launch_reduction(k.gpu(), job);
    if (!next) return true;
    rest = {rest.a.corner(job.stop, job.stop), rest.column_taus + job.stop,
            rest.is_hermitian() ? nullptr : rest.row_taus + job.stop};
    job.plan = *next;
  }
}

}  // namespace paraxis::detail::cuda
