#pragma once

#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail {

/// Evenly spaced matrices of one shape.
template <class T>
struct batch_ref {
  matrix_ref<T> first;
  index_t spacing = 0;

  constexpr matrix_ref<T> operator[](index_t index) const {
    matrix_ref<T> matrix = first;
    matrix.data += index * spacing;
    return matrix;
  }
};

/// A batch that knows its count. An algorithm that is written over stacks serves one matrix too.
template <class T>
struct matrix_stack : batch_ref<T> {
  matrix_stack() = default;
  constexpr matrix_stack(const matrix_ref<T>& top, index_t step = 0, index_t matrices = 1)
      : batch_ref<T>{top, step}, count(matrices) {}

  [[nodiscard]] constexpr index_t rows() const { return this->first.rows; }
  [[nodiscard]] constexpr index_t cols() const { return this->first.cols; }
  [[nodiscard]] constexpr bool empty() const { return this->first.empty(); }

  // These take the same part of each matrix.
  [[nodiscard]] constexpr matrix_stack block(index_t row, index_t col, index_t height, index_t width) const {
    return {this->first.block(row, col, height, width), this->spacing, count};
  }
  [[nodiscard]] constexpr matrix_stack corner(index_t row, index_t col) const {
    return {this->first.corner(row, col), this->spacing, count};
  }
  [[nodiscard]] constexpr matrix_stack middle_cols(index_t col, index_t width) const {
    return block(0, col, rows(), width);
  }
  [[nodiscard]] constexpr matrix_stack transposed() const {
    return {this->first.transposed(), this->spacing, count};
  }

  /// The diagonal of each matrix, a column for each.
  [[nodiscard]] constexpr matrix_ref<T> diagonals() const {
    matrix_ref<T> all = this->first.diagonal();
    all.cols = count;
    all.col_stride = this->spacing;
    return all;
  }

  index_t count = 1;
};

/// The `count` matrices that stand side by side in one.
template <class T>
constexpr matrix_stack<T> stack_of(const matrix_ref<T>& side_by_side, index_t count) {
  const index_t cols = side_by_side.cols / count;
  return {side_by_side.middle_cols(0, cols), cols * side_by_side.col_stride, count};
}

}  // namespace paraxis::detail
