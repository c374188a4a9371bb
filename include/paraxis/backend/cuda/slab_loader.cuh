#pragma once

#include <algorithm>
#include <limits>
#include <type_traits>

#include "paraxis/backend/cuda/slab.cuh"
#include "paraxis/core/mapped_table.hpp"

namespace paraxis::detail::cuda {

inline constexpr int loader_threads = 128;

/// A thread's share of a slab: a run of one row if `Sideways`, else of one column. The threads beside it
/// have the rows, or the columns, beside that one.
template <class Slab, bool Sideways>
struct slab_share {
  static constexpr int length = Slab::width * Slab::depth / loader_threads;

  __device__ explicit slab_share(int thread)
      : row(Sideways ? thread % Slab::depth : thread / Slab::width * length),
        col(Sideways ? thread / Slab::depth * length : thread % Slab::width) {}

  __device__ int position(int i) const { return Slab::row_start(row) + col + (Sideways ? i : Slab::row_start(i)); }

  /// How many of the run lie within the first `rows` x `cols` of the slab; possibly beyond [0, length].
  __device__ int filled(int rows, int cols) const {
    return Sideways ? (row < rows ? cols - col : 0) : (col < cols ? rows - row : 0);
  }

  int row;
  int col;
};

/// What one block reads of an operand. With a `fold` above 1, that many rows of a narrow table lie side by
/// side as one, and `first_row` and `rows` count those.
struct operand_window {
  index_t first_row;
  int rows;
  index_t first_col;
  int fold;
};

/// Brings a window of a mapped table into shared memory, a slab at a time.
///
/// Each thread maps the cells of one variable, so that its map and totals stay in registers. Where memory
/// runs the other way, the threads fetch along it and trade their values through the slab.
template <class T, class Slab, bool Transposed, bool Totals = false>
class slab_loader {
 public:
  __device__ slab_loader(const mapped_table<T>& table, const operand_window& window, int thread)
      : thread_(thread), fold_(window.fold), sideways_(fold_ == 1 && !table.values.is_row_major()) {
    const own_share own(thread);
    const int layer = fold_ > 1 ? own.col / static_cast<int>(table.cols()) : 0;
    const index_t first_row = window.first_row * fold_ + layer;
    const index_t first_col = window.first_col - layer * table.cols();
    rows_left_ = static_cast<int>(std::min<index_t>(window.rows, ceil_div(table.rows() - first_row, fold_)));
    cols_ = static_cast<int>(std::min<index_t>(+Slab::width, table.cols() * fold_ - window.first_col));

    const other_share other(thread);
    const int row = trades() ? other.row : own.row;
    const int col = trades() ? other.col : own.col;
    next_ = &table.values(first_row + row * fold_, first_col + col);
    row_stride_ = table.values.row_stride * fold_;
    step_ = sideways_ ? table.values.col_stride : row_stride_;

    const mapped_table<T> corner = table.block(first_row + own.row * fold_, first_col + own.col, 0, 0);
    next_map_ = corner.columns;
    row_factors_ = corner.row_factors;
    if (!Transposed && own.col < cols_) load_map();
  }

  /// Starts reading the next slab into registers.
  __device__ void fetch() {
    const int own_filled = own_share(thread_).filled(rows_left_, cols_);
    const int filled = trades() ? other_share(thread_).filled(rows_left_, cols_) : own_filled;
    const T* from = next_;
#pragma unroll
    for (int i = 0; i < length; ++i, from += step_) values_[i] = i < filled ? __ldg(from) : T{};
    if (Transposed && own_filled > 0) load_map();
  }

  /// Maps what was fetched into `slab`, with zeros beyond the window, and moves on.
  __device__ void store(typename Slab::scalar* slab) {
    if (trades()) trade(slab);
    if (row_factors_ == nullptr) {
      map_into<false>(slab);
    } else {
      map_into<true>(slab);
      if (!Transposed) row_factors_ += Slab::depth * fold_;
    }
    if (Transposed && next_map_ != nullptr) next_map_ += Slab::depth;
    next_ += Slab::depth * row_stride_;
    rows_left_ -= Slab::depth;
  }

  /// This thread's part of its column's total, without the squares. A row of `partials` is a row of threads.
  __device__ void write_total(const matrix_ref<column_total>& partials) const {
    const own_share own(thread_);
    if (own.col < cols_) partials(own.row / length, own.col) = {sum_, 0, minimum_, maximum_};
  }

 private:
  using P = typename Slab::scalar;
  using own_share = slab_share<Slab, Transposed>;
  using other_share = slab_share<Slab, !Transposed>;
  static constexpr int length = own_share::length;

  __device__ bool trades() const { return sideways_ != Transposed; }

  __device__ void load_map() {
    if (next_map_ == nullptr) return;
    prescale_ = static_cast<P>(next_map_->prescale);
    origin_ = static_cast<P>(next_map_->origin);
    factor_ = static_cast<P>(next_map_->factor);
    offset_ = static_cast<P>(next_map_->offset);
  }

  __device__ void trade(P* slab) {
    using carrier = std::conditional_t<sizeof(T) <= sizeof(P), T, P>;
    const auto at = [&](int position) -> carrier& { return *reinterpret_cast<carrier*>(slab + position); };
#pragma unroll
    for (int i = 0; i < length; ++i) at(other_share(thread_).position(i)) = static_cast<carrier>(values_[i]);
    named_barrier<2, loader_threads>();
#pragma unroll
    for (int i = 0; i < length; ++i) values_[i] = at(own_share(thread_).position(i));
  }

  template <bool Weighted>
  __device__ void map_into(P* slab) {
    const own_share own(thread_);
    const int filled = own.filled(rows_left_, cols_);
    P sum = 0;
#pragma unroll
    for (int i = 0; i < length; ++i) {
      const P weight = Weighted && i < filled ? static_cast<P>(__ldg(row_factors_ + i * fold_)) : 0;
      const bool counts = Weighted ? weight != 0 : i < filled;
      P mapped = fma(fma(static_cast<P>(values_[i]), prescale_, -origin_), factor_, -offset_);
      mapped = counts ? (Weighted ? mapped * weight : mapped) : 0;
      slab[own.position(i)] = mapped;
      if (Totals) sum += Weighted ? mapped * weight : mapped;
      if (Totals && counts) {
        minimum_ = fmin(minimum_, values_[i]);
        maximum_ = fmax(maximum_, values_[i]);
      }
    }
    sum_ += sum;
  }

  int thread_;
  int fold_;
  bool sideways_;  // Whether the fetch is.
  int rows_left_;
  int cols_;
  const T* next_;
  index_t row_stride_;
  index_t step_;
  const column_map* next_map_;
  const double* row_factors_;
  T values_[length];
  P prescale_ = 1;
  P origin_ = 0;
  P factor_ = 1;
  P offset_ = 0;
  double sum_ = 0;
  T minimum_ = std::numeric_limits<T>::max();
  T maximum_ = std::numeric_limits<T>::lowest();
};

}  // namespace paraxis::detail::cuda
