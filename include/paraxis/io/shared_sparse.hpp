#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <algorithm>
#include <cstdint>
#include <span>

#include "paraxis/data/sparse_view.hpp"

namespace paraxis::io {

/// A matrix in compressed rows, each sorted and without repeats.
template <class T>
struct shared_sparse {
  sparse_view<T, host_space> view;        ///< For a fit. It keeps the arrays alive.
  std::span<const T> values;              ///< The stored entries, row by row.
  std::span<const std::int32_t> indices;  ///< Their columns.
  std::span<const index_t> offsets;       ///< Where each row starts among them, and where the last one ends.

  /// The number of rows.
  [[nodiscard]] index_t rows() const { return view.rows(); }
  /// The number of columns.
  [[nodiscard]] index_t cols() const { return view.cols(); }

  /// The cell's value, which is 0 unless it is stored.
  T operator()(index_t row, index_t col) const {
    const auto end = indices.begin() + offsets.begin()[row + 1];
    const auto found = std::lower_bound(indices.begin() + offsets.begin()[row], end, col);
    return found != end && *found == col ? values.begin()[found - indices.begin()] : T{0};
  }

  /// Calls `use(row, col, value)` for each stored entry, in order.
  template <class Use>
  void for_each(Use use) const {
    for (index_t row = 0; row < view.rows(); ++row) {
      for (index_t i = offsets.begin()[row]; i < offsets.begin()[row + 1]; ++i)
        use(row, index_t{indices.begin()[i]}, values.begin()[i]);
    }
  }
};

}  // namespace paraxis::io

PARAXIS_END_HEADER
