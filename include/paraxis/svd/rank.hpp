#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "paraxis/core/error.hpp"
#include "paraxis/core/number.hpp"

namespace paraxis::detail {

inline void require_rank_tolerance(std::optional<double> given) {
  const double tolerance = given.value_or(0);
  require(tolerance >= 0 && tolerance < 1, "rank_tolerance must be at least 0 and below 1, not ", tolerance);
}

/// The rank tolerance, relative to the first singular value. The entries were rounded to `epsilon`, and the
/// work was done in `R`.
template <class R>
R rank_cut(index_t rows, index_t cols, R epsilon, std::optional<double> tolerance) {
  if (tolerance) return static_cast<R>(*tolerance);
  return std::max(static_cast<R>(std::min(rows, cols)) * epsilon,
                  static_cast<R>(std::max(rows, cols)) * epsilon_of<R>);
}

/// The rank of an m x n matrix of `T` with these singular values.
template <class T, class R>
index_t numerical_rank(const std::vector<R>& values, index_t rows, index_t cols,
                       std::optional<double> tolerance) {
  const R share = rank_cut<R>(rows, cols, epsilon_of<T>, tolerance);
  return std::count_if(values.begin(), values.end(), [&](R value) { return value > share * values.front(); });
}

inline void require_right_hand_side(index_t rows, index_t cols, index_t matrix_rows) {
  require(rows == matrix_rows, "the right-hand side has ", rows, " rows, but the matrix has ", matrix_rows,
          rows == 1 && cols == matrix_rows ? "; pass it as a column" : "");
}

}  // namespace paraxis::detail
