#pragma once

#include <string_view>

#include "paraxis/core/error.hpp"
#include "paraxis/core/widening_ref.hpp"

namespace paraxis::detail {

/// A vector's output may be a row or a column.
template <class T>
matrix_ref<T> as_column(const matrix_ref<T>& out, index_t size) {
  return out.rows == 1 && out.cols == size ? out.transposed() : out;
}

template <class T>
void require_shape(const matrix_ref<T>& matrix, index_t rows, index_t cols, std::string_view name) {
  if (matrix.rows == rows && matrix.cols == cols) return;
  throw invalid_input(
      concat(name, " must be ", rows, " x ", cols, ", not ", matrix.rows, " x ", matrix.cols));
}

template <class T>
void require_apart(const matrix_ref<const T>& in, const matrix_ref<T>& out) {
  if (may_overlap(in, out.read_only())) throw invalid_input("the output overlaps the input");
}

/// A matrix as bytes, with a row for each line of its memory.
template <class T>
matrix_ref<const char> as_bytes(const widening_ref<T>& x) {
  const widening_ref<T> lines = x.is_row_major() ? x : x.transposed();
  const index_t size = x.entry_bytes();
  const bool has_runs = lines.col_stride == 1;
  return {static_cast<const char*>(x.data),          lines.rows,
          has_runs ? lines.cols * size : lines.cols, lines.row_stride * size,
          has_runs ? 1 : lines.col_stride * size,    x.on_device};
}

template <class T>
void require_apart(const widening_ref<T>& in, const matrix_ref<T>& out) {
  if (in.data == nullptr) return;  // Sparse rows come as a shape alone.
  if (!in.is_narrow()) return require_apart(in.wide(), out);
  require(!may_overlap(as_bytes(in), as_bytes<T>(out)), "the output overlaps the input");
}

/// `whose` precedes the expected count in the message, as in "the model was fitted to ".
void require_fitted_columns(const auto& x, index_t cols, std::string_view whose) {
  require(x.cols == cols, "the table has ", x.cols, " columns, but ", whose, cols,
          x.cols == 1 && x.rows == cols ? "; pass one observation as a row" : "");
}

}  // namespace paraxis::detail
