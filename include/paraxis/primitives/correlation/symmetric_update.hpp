#pragma once

#include <algorithm>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail {

/// S <- D (S + addend + outer_weight * outer * outer') D, with D = diag(factors).
/// Every part is optional and lies in the back end's memory.
struct symmetric_update {
  matrix_ref<const double> addend{};
  const double* outer = nullptr;
  double outer_weight = 0;
  const double* factors = nullptr;
  bool is_correlation = false;  ///< Keeps entries within [-1, 1] and makes the diagonal exact.

  constexpr double operator()(double value, index_t row, index_t col) const {
    // One order of operations for both triangles keeps the matrix exactly symmetric.
    const index_t first = std::min(row, col);
    const index_t second = std::max(row, col);
    if (addend.data != nullptr) value += addend(row, col);
    if (outer != nullptr) value += outer_weight * outer[first] * outer[second];
    if (factors != nullptr) value = value * factors[first] * factors[second];
    if (!is_correlation) return value;
    if (row == col) return value > 0 ? 1 : 0;
    return std::min(1.0, std::max(-1.0, value));
  }
};

struct apply_symmetric_update {
  matrix_ref<double> symmetric;
  symmetric_update change;

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t row) const {
    symmetric(row, col) = change(symmetric(row, col), row, col);
  }
};

struct pack_upper_triangle {
  matrix_ref<const double> symmetric;
  double* packed;

  PARAXIS_HOST_DEVICE void operator()(index_t col, index_t row) const {
    if (col <= row) packed[packed_position(col, row)] = symmetric(row, col);
  }
};

/// `symmetric` is resident and row-major.
template <any_executor K>
void update_symmetric(const K& k, const matrix_ref<double>& symmetric, const symmetric_update& change) {
  k.for_entries(symmetric.cols, symmetric.rows, apply_symmetric_update{symmetric, change});
}

template <any_executor K>
// NOLINTNEXTLINE(readability-non-const-parameter): the task writes it.
void pack_triangle(const K& k, const matrix_ref<const double>& symmetric, double* packed) {
  k.for_entries(symmetric.cols, symmetric.rows, pack_upper_triangle{symmetric, packed});
}

}  // namespace paraxis::detail
