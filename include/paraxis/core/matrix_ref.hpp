#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <type_traits>

#include "paraxis/core/error.hpp"
#include "paraxis/core/index.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/core/storage_order.hpp"

namespace paraxis::detail {

/// The one view that algorithms and kernels see. Storage order and memory space are values here, not
/// types, so that each kernel is instantiated once per scalar.
template <class T>
struct matrix_ref {
  T* data = nullptr;
  index_t rows = 0;
  index_t cols = 0;
  index_t row_stride = 0;
  index_t col_stride = 0;
  bool on_device = false;

  constexpr T& operator()(index_t row, index_t col) const {
    return data[row * row_stride + col * col_stride];
  }

  template <std::same_as<const T> Const>
  constexpr operator matrix_ref<Const>() const {
    return read_only();
  }

  [[nodiscard]] constexpr matrix_ref<const T> read_only() const {
    return {data, rows, cols, row_stride, col_stride, on_device};
  }

  [[nodiscard]] constexpr bool empty() const { return rows == 0 || cols == 0; }

  [[nodiscard]] constexpr matrix_ref transposed() const {
    return {data, cols, rows, col_stride, row_stride, on_device};
  }

  /// The columns in reverse order.
  [[nodiscard]] constexpr matrix_ref mirrored() const {
    return {data + (cols > 0 ? cols - 1 : 0) * col_stride, rows, cols, row_stride, -col_stride, on_device};
  }

  [[nodiscard]] constexpr matrix_ref block(index_t row, index_t col, index_t height, index_t width) const {
    return {data + row * row_stride + col * col_stride, height, width, row_stride, col_stride, on_device};
  }

  [[nodiscard]] constexpr matrix_ref middle_rows(index_t first, index_t count) const {
    return block(first, 0, count, cols);
  }

  [[nodiscard]] constexpr matrix_ref middle_cols(index_t first, index_t count) const {
    return block(0, first, rows, count);
  }

  /// Everything from (row, col) on.
  [[nodiscard]] constexpr matrix_ref corner(index_t row, index_t col) const {
    return block(row, col, rows - row, cols - col);
  }

  /// As a column.
  [[nodiscard]] constexpr matrix_ref diagonal() const {
    return {data, rows < cols ? rows : cols, 1, row_stride + col_stride, 0, on_device};
  }

  [[nodiscard]] constexpr matrix_ref every_nth_row(index_t step) const {
    return {data, ceil_div(rows, step), cols, row_stride * step, col_stride, on_device};
  }

  /// Whether memory is best walked a row at a time.
  [[nodiscard]] constexpr bool is_row_major() const {
    return rows == 1 || (cols != 1 && col_stride <= row_stride);
  }
};

template <class T>
matrix_ref<T> packed_ref(T* data, index_t rows, index_t cols, storage_order order = row_major,
                         bool on_device = false) {
  return {data, rows, cols, order == row_major ? cols : 1, order == row_major ? 1 : rows, on_device};
}

/// The real (0) or imaginary (1) parts of a complex matrix, in place.
template <class T>
auto one_part(const matrix_ref<T>& matrix, int part) {
  using R = real_of<std::remove_const_t<T>>;
  using element = std::conditional_t<std::is_const_v<T>, const R, R>;
  return matrix_ref<element>{reinterpret_cast<element*>(matrix.data) + part,
                             matrix.rows,
                             matrix.cols,
                             2 * matrix.row_stride,
                             2 * matrix.col_stride,
                             matrix.on_device};
}

/// A complex matrix with contiguous columns, as a real one of twice the height.
template <class T>
auto interleaved_parts(const matrix_ref<T>& matrix) {
  auto parts = one_part(matrix, 0);
  parts.rows *= 2;
  parts.row_stride = 1;
  return parts;
}

/// The same elements, reordered so that no stride is negative. An Eigen map may have negative strides.
template <class T>
matrix_ref<T> running_forwards(matrix_ref<T> matrix) {
  matrix.data =
      &matrix(matrix.row_stride < 0 ? matrix.rows - 1 : 0, matrix.col_stride < 0 ? matrix.cols - 1 : 0);
  matrix.row_stride = std::abs(matrix.row_stride);
  matrix.col_stride = std::abs(matrix.col_stride);
  return matrix;
}

/// Whether two matrices may share an element. Blocks side by side in a larger matrix do not.
template <class T>
bool may_overlap(matrix_ref<const T> a, matrix_ref<const T> b) {
  if (a.empty() || b.empty() || a.on_device != b.on_device) return false;
  a = running_forwards(a);
  b = running_forwards(b);
  const auto position = [](const T* element) {
    return static_cast<index_t>(reinterpret_cast<std::uintptr_t>(element) / sizeof(T));
  };
  if (position(a.data) > position(b.data)) return may_overlap(b, a);
  if (position(&a(a.rows - 1, a.cols - 1)) < position(b.data)) return false;
  if (a.row_stride != b.row_stride || a.col_stride != b.col_stride) return true;
  if (a.row_stride < a.col_stride) return may_overlap(a.transposed(), b.transposed());
  if (a.col_stride != 1 || a.row_stride == 0) return true;
  const index_t first_column_of_b = (position(b.data) - position(a.data)) % a.row_stride;
  return first_column_of_b < a.cols || first_column_of_b + b.cols > a.row_stride;
}

/// Calls `visit(row, col)` for each entry, in the order of memory.
template <class T, class Visit>
void for_each_stored(const matrix_ref<T>& matrix, Visit visit) {
  const bool by_rows = matrix.is_row_major();
  const matrix_ref<T> lines = by_rows ? matrix : matrix.transposed();
  for (index_t line = 0; line < lines.rows; ++line) {
    for (index_t i = 0; i < lines.cols; ++i) visit(by_rows ? line : i, by_rows ? i : line);
  }
}

}  // namespace paraxis::detail
