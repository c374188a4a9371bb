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

  [[nodiscard]] constexpr index_t lines() const { return order == row_major ? rows : cols; }
  [[nodiscard]] constexpr index_t line_length() const { return order == row_major ? cols : rows; }

  [[nodiscard]] constexpr sparse_ref transposed() const {
    return {values,   indices, offsets, cols, rows, entries, order == row_major ? column_major : row_major,
            on_device};
  }
};

}  // namespace paraxis::detail
