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

}  // namespace detail
}  // namespace paraxis
