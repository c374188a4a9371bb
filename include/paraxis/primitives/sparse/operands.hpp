#pragma once

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/data/mapped_table.hpp"

// What the sparse kernels take and give.
namespace paraxis::detail {

/// A strip is a packed row-major matrix of one of these widths, so that an entry of a sparse matrix meets
/// whole cache lines of it.
inline constexpr int narrow_strip = 8;
inline constexpr int wide_strip = 16;

constexpr index_t strip_width(index_t cols) {
  return cols <= narrow_strip ? narrow_strip : wide_strip;
}

/// An intercept may be this many times the size of what is left once it has been subtracted.
inline constexpr double most_cancelled = 32;

/// The rows' factors in a product. A row whose root is 0 reads as zeros, whatever it holds.
struct row_factors {
  const double* roots = nullptr;  ///< Resident; null stands for ones.
  bool are_squared = false;

  [[nodiscard]] constexpr double operator[](index_t row) const {
    if (roots == nullptr) return 1;
    return are_squared ? roots[row] * roots[row] : roots[row];
  }
};

/// Turns line i of a sparse matrix into factors[i] * (line * strip + intercept).
struct line_product {
  matrix_ref<const double> strip;
  const double* intercept = nullptr;  ///< One more row of the strip, or null for zeros.
  row_factors factors{};
};

/// Of a column's stored entries, in the rows of positive weight.
struct stored_total {
  column_total values{};
  double weight = 0;
  index_t count = 0;

  constexpr void add(double value, double own_weight) {
    values.merge({own_weight * value, own_weight * value * value, value, value});
    weight += own_weight;
    ++count;
  }

  constexpr stored_total& operator+=(const stored_total& other) {
    values.merge(other.values);
    weight += other.weight;
    count += other.count;
    return *this;
  }
};

}  // namespace paraxis::detail
