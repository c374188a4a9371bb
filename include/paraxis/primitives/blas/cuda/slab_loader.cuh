#pragma once

#include <algorithm>
#include <limits>
#include <type_traits>
#include <utility>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/primitives/blas/cuda/slab.cuh"

namespace paraxis::detail::cuda {

inline constexpr int producer_threads = 128;

/// A thread's elements of a slab: a run along one row if `Sideways`, else along one column. Adjacent threads
/// have adjacent rows, or columns. Either way, a warp covers the same band of columns.
template <class Slab, bool Sideways>
struct slab_share {
  static constexpr int band = Slab::width * warp_size / producer_threads;
  static constexpr int length = band * Slab::depth / warp_size;

  __device__ explicit slab_share(int thread)
      : row(Sideways ? thread % Slab::depth : thread % warp_size / band * length),
        col(Sideways ? thread / Slab::depth * length : thread / warp_size * band + thread % band) {}

  __device__ int position(int i) const {
    return Slab::row_start(row) + col + (Sideways ? i : Slab::row_start(i));
  }

  /// How many of the run lie within the first `rows` x `cols` of the slab; possibly beyond [0, length].
  __device__ int filled(int rows, int cols) const {
    return Sideways ? (row < rows ? cols - col : 0) : (col < cols ? rows - row : 0);
  }

  int row;
  int col;
};

/// What one thread block reads of an operand. With a `fold` above 1, that many rows of a narrow table are
/// read side by side as one, and `first_row` and `rows` count folded rows.
struct operand_window {
  index_t first_row;
  int rows;
  index_t first_col;
  int fold;
};

/// The producer warps: they load a window of a mapped table into shared memory, a slab at a time.
///
/// Each thread maps the cells of one variable, so that its map and totals stay in registers. If the storage
/// order runs the other way, the warp makes coalesced loads and transposes them through the slab.
template <class T, class Slab, bool Transposed, bool Totals = false>
class slab_loader {
  using P = typename Slab::scalar;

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
    const int row = transposes() ? other.row : own.row;
    const int col = transposes() ? other.col : own.col;
    next_ = &table.values.wide()(first_row + row * fold_, first_col + col);
    row_stride_ = table.values.row_stride * fold_;
    step_ = sideways_ ? table.values.col_stride : row_stride_;

    const mapped_table<T> corner = table.block(first_row + own.row * fold_, first_col + own.col, 0, 0);
    next_map_ = corner.columns;
    row_factors_ = corner.row_factors;
    if (!Transposed) load_map(own.col < cols_);
    only_shifts_ = !Transposed && __all_sync(whole_warp, factor_ == 1 && offset_ == 0);
  }

  /// Starts reading the next slab into registers.
  __device__ void fetch() {
    const int own_filled = own_share(thread_).filled(rows_left_, cols_);
    const int filled = transposes() ? other_share(thread_).filled(rows_left_, cols_) : own_filled;
    const T* from = next_;
    if (filled >= length) {
      each([&](int i) { values_[i] = __ldg(std::exchange(from, from + step_)); });
    } else {
      each([&](int i) { values_[i] = i < filled ? __ldg(std::exchange(from, from + step_)) : T{}; });
    }
    if (Transposed) load_map(own_filled > 0);
  }

  /// Maps what was fetched into `slab`, with zeros beyond the window, and moves on.
  __device__ void store(P* slab) {
    if (transposes()) transpose_through(slab);
    const own_share own(thread_);
    const auto shifted = [&](T value) { return fma(static_cast<P>(value), prescale_, -origin_); };
    const auto mapped = [&](T value) { return fma(shifted(value), factor_, -offset_); };
    P sums[4] = {};
    P squares[4] = {};
    const auto put = [&](int i, P result, P term) {
      slab[own.position(i)] = result;
      sums[i % 4] = i < 4 ? term : sums[i % 4] + term;
      squares[i % 4] += result * result;
    };
    const auto put_all = [&](auto map) {
      if (Totals) each([&](int i) { widen_range(values_[i]); });
      each([&](int i) { put(i, map(values_[i]), map(values_[i])); });
    };

    // FP64 instructions compete with the busy tensor cores, so each case issues as few as it can.
    if (row_factors_ != nullptr || (Transposed ? cols_ - own.col : rows_left_ - own.row) < length) {
      const int filled = own.filled(rows_left_, cols_);
      each([&](int i) {
        const P weight = i < filled ? row_factor(i) : 0;
        if (Totals && weight != 0) widen_range(values_[i]);
        const P result = weight != 0 ? mapped(values_[i]) * weight : 0;
        put(i, result, result * weight);
      });
    } else if (next_map_ == nullptr) {
      put_all([](T value) { return static_cast<P>(value); });
    } else if (only_shifts_) {
      put_all(shifted);
    } else {
      put_all(mapped);
    }
    if (Totals) sum_ += (sums[0] + sums[1]) + (sums[2] + sums[3]);
    if (Totals && std::is_same_v<T, P>) squares_ += (squares[0] + squares[1]) + (squares[2] + squares[3]);
    advance();
  }

  /// This thread's part of its column's total, with squares only if `P` is `T`. A row of `partials` is a row
  /// of threads.
  __device__ void write_total(const matrix_ref<column_total>& partials) const {
    const own_share own(thread_);
    if (own.col < cols_) partials(own.row / length, own.col) = {sum_, squares_, minimum_, maximum_};
  }

 private:
  using own_share = slab_share<Slab, Transposed>;
  using other_share = slab_share<Slab, !Transposed>;
  static constexpr int length = own_share::length;

  template <class Body>
  __device__ static void each(Body body) {
#pragma unroll
    for (int i = 0; i < length; ++i) body(i);
  }

  __device__ bool transposes() const {
    return sideways_ != Transposed;
  }

  __device__ P row_factor(int i) const {
    return row_factors_ != nullptr ? static_cast<P>(__ldg(row_factors_ + i * fold_)) : 1;
  }

  __device__ void advance() {
    if (!Transposed && row_factors_ != nullptr) row_factors_ += Slab::depth * fold_;
    if (Transposed && next_map_ != nullptr) next_map_ += Slab::depth;
    next_ += Slab::depth * row_stride_;
    rows_left_ -= Slab::depth;
  }

  /// A variable outside the window gets the identity, so that its zeros stay zeros.
  __device__ void load_map(bool is_inside) {
    const column_map map = is_inside && next_map_ != nullptr ? *next_map_ : column_map{};
    prescale_ = static_cast<P>(map.prescale);
    origin_ = static_cast<P>(map.origin);
    factor_ = static_cast<P>(map.factor);
    offset_ = static_cast<P>(map.offset);
  }

  __device__ void widen_range(T value) {
    minimum_ = fmin(minimum_, value);
    maximum_ = fmax(maximum_, value);
  }

  __device__ void transpose_through(P* slab) {
    using carrier = std::conditional_t<sizeof(T) <= sizeof(P), T, P>;
    const auto at = [&](int position) -> carrier& { return *reinterpret_cast<carrier*>(slab + position); };
    each([&](int i) { at(other_share(thread_).position(i)) = static_cast<carrier>(values_[i]); });
    __syncwarp();
    each([&](int i) { values_[i] = at(own_share(thread_).position(i)); });
  }

  int thread_;
  int fold_;
  bool sideways_;  // Whether each thread fetches along a row.
  bool only_shifts_;
  int rows_left_;
  int cols_;
  const T* next_;
  index_t row_stride_;
  index_t step_;
  const column_map* next_map_;
  const double* row_factors_;
  T values_[length];
  P prescale_;
  P origin_;
  P factor_;
  P offset_;
  double sum_ = 0;
  double squares_ = 0;
  T minimum_ = std::numeric_limits<T>::max();
  T maximum_ = std::numeric_limits<T>::lowest();
};

}  // namespace paraxis::detail::cuda
