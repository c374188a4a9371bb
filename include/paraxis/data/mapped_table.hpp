#pragma once

#include <algorithm>
#include <limits>

#include "paraxis/core/widening_ref.hpp"

namespace paraxis::detail {

/// How a kernel turns a column's value x into z = (x * prescale - origin) * factor - offset.
///
/// `prescale` is a power of two and `origin` is exact in the table's scalar type, so that the first step
/// loses nothing however far the column lies from zero. `offset` carries the rest of the mean.
struct column_map {
  double prescale = 1;
  double origin = 0;
  double factor = 1;
  double offset = 0;

  constexpr double operator()(double value) const { return (value * prescale - origin) * factor - offset; }

  /// This map, and then a product with `scale`.
  [[nodiscard]] constexpr column_map times(double scale) const {
    return {prescale, origin, factor * scale, offset * scale};
  }
};

/// A table as kernels read it: widened, centred, scaled and weighted on the fly, and never stored that way.
template <class T>
struct mapped_table {
  widening_ref<T> values;
  const column_map* columns = nullptr;  ///< In the back end's memory; null leaves values as they are.
  const double* row_factors = nullptr;  ///< Likewise. A row whose factor is 0 reads as zeros.
  bool is_transposed = false;           ///< If so, `columns` follows the rows of `values`, and vice versa.

  [[nodiscard]] constexpr index_t rows() const { return values.rows; }
  [[nodiscard]] constexpr index_t cols() const { return values.cols; }

  [[nodiscard]] constexpr mapped_table transposed() const {
    return {values.transposed(), columns, row_factors, !is_transposed};
  }

  [[nodiscard]] constexpr mapped_table block(index_t row, index_t col, index_t height, index_t width) const {
    return {values.block(row, col, height, width),
            columns != nullptr ? columns + (is_transposed ? row : col) : nullptr,
            row_factors != nullptr ? row_factors + (is_transposed ? col : row) : nullptr, is_transposed};
  }

  [[nodiscard]] constexpr mapped_table middle_rows(index_t first, index_t count) const {
    return block(first, 0, count, cols());
  }

  PARAXIS_HOST_DEVICE double operator()(index_t row, index_t col) const {
    const double factor = row_factors != nullptr ? row_factors[is_transposed ? col : row] : 1.0;
    if (factor == 0) return 0;
    const double value = values(row, col);
    return (columns != nullptr ? columns[is_transposed ? row : col](value) : value) * factor;
  }
};

template <class T>
mapped_table<T> unmapped(const matrix_ref<const T>& values) {
  return {values};
}

/// What one pass learns of a column, over the rows whose factor r is not 0.
struct column_total {
  double sum = 0;                                       ///< Of r * z, where z already carries one r.
  double squares = 0;                                   ///< Of z * z.
  double minimum = std::numeric_limits<double>::max();  ///< Of the values as stored.
  double maximum = std::numeric_limits<double>::lowest();

  constexpr void merge(const column_total& other) {
    sum += other.sum;
    squares += other.squares;
    minimum = std::min(minimum, other.minimum);
    maximum = std::max(maximum, other.maximum);
  }
};

struct weight_counts {
  index_t positive = 0;
  index_t faint = 0;  ///< Rows of such low relative weight that their products could underflow a float.

  static constexpr bool is_faint(double root) { return root > 0 && root < 0x1p-20; }
};

struct cell {
  index_t row = 0;
  index_t col = 0;
};

}  // namespace paraxis::detail
