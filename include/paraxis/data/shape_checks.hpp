#pragma once

#include <string_view>

#include "paraxis/core/error.hpp"
#include "paraxis/core/matrix_ref.hpp"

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

/// `whose` precedes the expected count in the message, as in "the model was fitted to ".
template <class T>
void require_fitted_columns(const matrix_ref<T>& x, index_t cols, std::string_view whose) {
  require(x.cols == cols, "the table has ", x.cols, " columns, but ", whose, cols,
          x.cols == 1 && x.rows == cols ? "; pass one observation as a row" : "");
}

}  // namespace paraxis::detail
