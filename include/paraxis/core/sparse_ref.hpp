#pragma once

#include <cstdint>

#include "paraxis/core/index.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/core/storage_order.hpp"

namespace paraxis::detail {

/// An array of 32-bit or 64-bit integers. The width is a value, so that only inner loops are compiled twice.
struct index_array {
  const void* data = nullptr;
  bool is_wide = false;

  index_array() = default;
  template <class Index>
  constexpr explicit index_array(const Index* indices) : data(indices), is_wide(sizeof(Index) == 8) {}

  /// Returns `use(const std::int32_t*)` or `use(const std::int64_t*)`.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Use>
  PARAXIS_HOST_DEVICE auto visit(const Use& use) const {
    if (is_wide) return use(static_cast<const std::int64_t*>(data));
    return use(static_cast<const std::int32_t*>(data));
  }

  [[nodiscard]] index_array from(index_t first) const {
    return visit([=](const auto* indices) { return index_array(indices + first); });
  }

  /// This looks at the width each time. A long loop belongs inside a `visit`.
  PARAXIS_HOST_DEVICE index_t operator[](index_t i) const {
    return visit([=](const auto* indices) { return index_t{indices[i]}; });
  }
};

/// A matrix in compressed rows (CSR) or columns (CSC), either of which is a "line". Line i holds the entries
/// from offsets[i] up to offsets[i + 1]; the first offset need not be 0.
template <class T>
struct sparse_ref {
  const T* values = nullptr;
  index_array indices;
  index_array offsets;
  index_t rows = 0;
  index_t cols = 0;
  index_t entries = 0;  ///< The length of `values` and `indices`.
  storage_order order = row_major;
  bool on_device = false;
  /// The entries that lie before the first line. Checking sets it, and ends `entries` with the last line.
  index_t skipped = 0;

  [[nodiscard]] constexpr index_t stored() const { return entries - skipped; }
  [[nodiscard]] constexpr index_t lines() const { return order == row_major ? rows : cols; }
  [[nodiscard]] constexpr index_t line_length() const { return order == row_major ? cols : rows; }

  [[nodiscard]] constexpr sparse_ref transposed() const {
    sparse_ref turned = *this;
    turned.rows = cols;
    turned.cols = rows;
    turned.order = order == row_major ? column_major : row_major;
    return turned;
  }
};

/// Bisection: the first i in [low, high) that is not `is_before`, or `high`.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Predicate>
PARAXIS_HOST_DEVICE index_t first_not(index_t low, index_t high, const Predicate& is_before) {
  while (low < high) {
    const index_t middle = low + (high - low) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Where a line with increasing indices holds `index`, or -1.
template <class T>
PARAXIS_HOST_DEVICE index_t find_entry(const sparse_ref<T>& x, index_t line, index_t index) {
  const index_t end = x.offsets[line + 1];
  const index_t at = first_not(x.offsets[line], end, [&](index_t i) { return x.indices[i] < index; });
  return at < end && x.indices[at] == index ? at : -1;
}

}  // namespace paraxis::detail
