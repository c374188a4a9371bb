#pragma once

#include <cstdint>

namespace paraxis {

/// Every size, offset and index.
using index_t = std::int64_t;

namespace detail {

constexpr index_t ceil_div(index_t count, index_t step) {
  return (count + step - 1) / step;
}

constexpr index_t round_up(index_t count, index_t step) {
  return ceil_div(count, step) * step;
}

/// Where (row, col), with row <= col, lies in an upper triangle packed by columns, as LAPACK packs it.
constexpr index_t packed_position(index_t row, index_t col) {
  return row + col * (col + 1) / 2;
}

}  // namespace detail
}  // namespace paraxis
