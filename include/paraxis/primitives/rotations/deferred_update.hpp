#pragma once

#include <algorithm>
#include <utility>

#include "paraxis/primitives/blas/working.hpp"
#include "paraxis/primitives/rotations/householder_tasks.hpp"

namespace paraxis::detail {

/// The panel of a blocked reduction, as in LAPACK's latrd and labrd. The matrix's true value is stale - left
/// right'. Each reflector adds a column to `left` and `right`, and `flush` applies them in one gemm.
template <class S, class K>
class deferred_update {
 public:
  static constexpr index_t most_rank = 32;

  deferred_update(const K& k, const matrix_ref<S>& matrix)
      : k_(k),
        storage_(working_matrix<S>(k, matrix.rows + matrix.cols, most_rank)),
        scratch_(working_matrix<S>(k, std::max({matrix.rows, matrix.cols, most_rank}), 2)),
        stale_(matrix),
        left_(storage_.ref().middle_rows(0, matrix.rows)),
        right_(storage_.ref().corner(matrix.rows, 0)) {
    set_zero(k, left_);
  }

  [[nodiscard]] bool is_full() const { return rank_ == most_rank; }
  [[nodiscard]] matrix_ref<S> left() const { return left_.middle_cols(0, rank_); }
  [[nodiscard]] matrix_ref<S> right() const { return right_.middle_cols(0, rank_); }

  /// Brings column `col` up to date from row `top` down, and zeroes it below `row` with a reflector.
  void clear_column(index_t top, index_t row, index_t col, S* tau, bool is_hermitian = false) {
    gemm(k_, as_is(left().corner(top, 0)), adjoint(right().middle_rows(col, 1)),
         stale_.corner(top, col).middle_cols(0, 1), subtracting);
    const index_t length = stale_.rows - row;
    const matrix_ref<S> tau_v = scratch_.ref().block(0, 0, length, 1);
    k_.for_items(1,
                 make_reflector<S>{stale_.block(row, col, length, 1), &left_(row, rank_), tau_v.data, tau});

    const matrix_ref<S> y = right_.corner(col + 1, rank_).middle_cols(0, 1);
    const matrix_ref<S> pending = scratch_.ref().block(0, 1, rank_, 1);
    const gemv_job<S> along_left{adjoint(left().corner(row, 0)), as_is(tau_v), pending};
    if (is_hermitian) {
      hemv(k_, stale_.corner(row, col + 1).read_only(), tau_v.data, y.data);
      gemv_pair(k_, along_left, {});
    } else {
      gemv_pair(k_, along_left,
                {{stale_.corner(row, col + 1).transposed(), !is_transposed_}, as_is(tau_v), y});
    }
    gemm(k_, as_is(right().corner(col + 1, 0)), as_is(pending), y, subtracting);
    ++rank_;
  }

  /// Zeroes row `row` to the right of `col`, as a column of the adjoint.
  void clear_row(index_t row, index_t col, S* tau) {
    if constexpr (is_complex<S>) {
      const matrix_ref<S> line = stale_.corner(row, col).middle_rows(0, 1);
      convert(k_, line, line, {.conjugates = true});
    }
    transpose();
    clear_column(col, col, row, tau);
    transpose();
  }

  /// For a Hermitian matrix: zeroes column `col` and row `col` beyond the off-diagonal.
  void clear_both(index_t col, S* tau) {
    const index_t row = col + 1;
    clear_column(col, row, col, tau, true);
    k_.for_items(1, symmetrize_update<S>{left_.corner(row, rank_ - 1), right_.corner(row, rank_ - 1),
                                         scratch_.data()});
    ++rank_;
  }

  /// Applies the trailing update from (row, first) on, and starts a new panel.
  void flush(index_t row, index_t first) {
    update(row, first, stale_.cols - first);
    restart(row);
  }

  /// The same for little more than the lower triangle.
  void flush_lower(index_t first) {
    const index_t width = std::max<index_t>(240, ceil_div(stale_.cols - first, 6));
    for (index_t col = first; col < stale_.cols; col += width)
      update(col, col, std::min(width, stale_.cols - col));
    restart(first);
  }

 private:
  void update(index_t row, index_t col, index_t cols) {
    gemm(k_, as_is(left().corner(row, 0)), adjoint(right().middle_rows(col, cols)),
         stale_.corner(row, col).middle_cols(0, cols), subtracting);
  }

  void restart(index_t row) {
    set_zero(k_, left().corner(row, 0));
    rank_ = 0;
  }

  void transpose() {
    stale_ = stale_.transposed();
    std::swap(left_, right_);
    is_transposed_ = !is_transposed_;
  }

  const K& k_;
  buffer<S> storage_;
  buffer<S> scratch_;
  matrix_ref<S> stale_;
  matrix_ref<S> left_;
  matrix_ref<S> right_;
  index_t rank_ = 0;
  bool is_transposed_ = false;
};

}  // namespace paraxis::detail
