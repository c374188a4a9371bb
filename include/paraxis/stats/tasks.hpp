#pragma once

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/sparse_ref.hpp"
#include "paraxis/core/value_range.hpp"
#include "paraxis/data/mapped_table.hpp"

// Row-wise reductions over a table.
namespace paraxis::detail {

template <class T>
struct count_odd_cells {
  matrix_ref<const T> table;
  const value_range* fences;  ///< One a column, compared in double.
  double* counts;

  [[nodiscard]] index_t length() const { return table.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    int odd = 0;
    for (const index_t col : share(team, table.cols)) {
      const double value = table(row, col);
      odd += static_cast<int>(value < fences[col].low) + static_cast<int>(value > fences[col].high);
    }
    odd = team_sum(team, odd);
    if (team.rank() == 0) counts[row] = odd;
  }
};

struct sum_row_squares {
  matrix_ref<const double> table;
  double* sums;

  [[nodiscard]] index_t length() const { return table.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    double sum = 0;
    for (const index_t col : share(team, table.cols)) sum += squared(table(row, col));
    sum = team_sum(team, sum);
    if (team.rank() == 0) sums[row] = sum;
  }
};

/// Each row's squared distances: to the origin, and to the span of some orthonormal axes.
template <class T>
struct measure_against_axes {
  mapped_table<T> table;
  matrix_ref<const double> axes;  ///< One a column.
  matrix_ref<const double> scores;
  matrix_ref<double> squares;

  [[nodiscard]] index_t length() const { return table.cols(); }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    double whole = 0;
    for (const index_t col : share(team, table.cols())) whole += squared(table(row, col));
    whole = team_sum(team, whole);
    double left = whole;
    for (index_t axis = 0; axis < axes.cols; ++axis) left -= squared(scores(row, axis));
    if (left < whole / 64) left = residual(row, team);  // The difference has lost its digits.
    if (team.rank() != 0) return;
    squares(row, 0) = whole;
    squares(row, 1) = left < whole * squared(64.0 * epsilon_of<T>) ? 0 : left;
  }

  template <class Team>
  [[nodiscard]] PARAXIS_HOST_DEVICE double residual(index_t row, const Team& team) const {
    double sum = 0;
    for (const index_t col : share(team, table.cols())) {
      double entry = table(row, col);
      for (index_t axis = 0; axis < axes.cols; ++axis) entry -= scores(row, axis) * axes(col, axis);
      sum += entry * entry;
    }
    return team_sum(team, sum);
  }
};

/// A mapped sparse row's score on each axis, and then its squared length: those of a row of zeros, corrected
/// for the stored entries. That would cancel digits in a column whose zero lies far, so it is read in full.
template <class T>
struct place_sparse_rows {
  sparse_ref<T> x;
  const column_map* maps;
  const double* zeros;  ///< Each column's mapped zero, or 0 if it lies far.
  matrix_ref<const index_t> far_columns;
  matrix_ref<const double> axes;
  const double* of_zeros;
  matrix_ref<double> out;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t axis) const {
    double sum = of_zeros[axis];
    const auto correct = [&](index_t col, double value) {
      const double mapped = maps[col](value);
      sum += (mapped - zeros[col]) * (axis < axes.cols ? axes(col, axis) : mapped + zeros[col]);
    };
    for (index_t i = x.offsets[row], end = x.offsets[row + 1]; i < end; ++i)
      correct(x.indices[i], x.values[i]);
    for (index_t i = 0; i < far_columns.rows; ++i) {
      if (find_entry(x, row, far_columns(i, 0)) < 0) correct(far_columns(i, 0), 0);
    }
    out(row, axis) = sum;
  }
};

}  // namespace paraxis::detail
