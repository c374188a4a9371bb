#pragma once

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/partition.hpp"
#include "paraxis/data/mapped_table.hpp"

// Tasks on tables whose missing cells are NaN.
namespace paraxis::detail {

struct present_count {
  index_t cells;
  index_t first_infinite;  ///< Its row, or -1.
};

/// Compacts a column's non-missing cells in rows of positive weight, a run of rows for each item. Without
/// `starts`, it only counts them.
template <class T>
struct gather_present {
  matrix_ref<const T> column;
  const double* roots;  ///< Of the weights, or null.
  partition runs;
  present_count* counts;
  const index_t* starts = nullptr;
  T* values = nullptr;
  double* kept_roots = nullptr;

  [[nodiscard]] constexpr index_t length() const { return runs.piece; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t run, const Team& team) const {
    if (team.rank() != 0) return;  // A cell's place depends on those before it.
    present_count found{0, -1};
    for (index_t row = runs.first(run); row < runs.first(run) + runs.size(run); ++row) {
      const T value = column(row, 0);
      if (is_nan(value) || (roots != nullptr && roots[row] == 0)) continue;
      if (!is_finite(value) && found.first_infinite < 0) found.first_infinite = row;
      if (starts != nullptr) values[starts[run] + found.cells] = value;
      if (starts != nullptr && roots != nullptr) kept_roots[starts[run] + found.cells] = roots[row];
      ++found.cells;
    }
    counts[run] = found;
  }
};

template <class T>
struct fill_gaps {
  matrix_ref<const T> from;
  const double* fillings;  ///< By column.
  matrix_ref<T> to;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t col) const {
    const T value = from(row, col);
    to(row, col) = is_nan(value) ? static_cast<T>(fillings[col]) : value;
  }
};

template <class T>
struct count_gaps {
  matrix_ref<const T> table;
  double* counts;

  [[nodiscard]] constexpr index_t length() const { return table.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t row, const Team& team) const {
    int gaps = 0;
    for (const index_t col : share(team, table.cols)) gaps += is_nan(table(row, col)) ? 1 : 0;
    gaps = team_sum(team, gaps);
    if (team.rank() == 0) counts[row] = gaps;
  }
};

/// A row's squared Mahalanobis distance over its non-missing cells. That is the minimum over all values of
/// the missing ones, so Gram-Schmidt projects their columns out of its whitened scores.
template <class T>
struct marginal_distances {
  mapped_table<T> table;
  const index_t* rows;
  matrix_ref<const double> axes;  ///< One a column.
  const column_map* whitening;    ///< By axis.
  matrix_ref<double> scratch;     ///< For each item, as many numbers as axes for each gap, and once more.
  matrix_ref<double> results;     ///< For each item, the squared distance and its degrees of freedom.

  [[nodiscard]] constexpr index_t length() const { return axes.cols * axes.rows; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    const index_t row = rows[item];
    const index_t rank = axes.cols;
    double* const scores = &scratch(item, 0);
    for (const index_t axis : share(team, rank)) {
      double sum = 0;
      for (index_t col = 0; col < table.cols(); ++col)
        sum += is_nan(table.values(row, col)) ? 0 : table(row, col) * axes(col, axis);
      scores[axis] = sum * whitening[axis].factor;
    }

    index_t taken = 0;
    for (index_t col = 0; col < table.cols() && taken < rank; ++col) {
      if (!is_nan(table.values(row, col))) continue;
      double* const direction = scores + (taken + 1) * rank;
      for (const index_t axis : share(team, rank)) direction[axis] = axes(col, axis) * whitening[axis].factor;
      const double whole = dot(team, direction, direction);
      for (index_t earlier = 1; earlier <= taken; ++earlier)
        take_out(team, scores + earlier * rank, direction);
      if (dot(team, direction, direction) <= 1e-24 * whole) continue;
      take_out(team, direction, scores);
      ++taken;
    }
    const double distance = taken < rank ? dot(team, scores, scores) : 0;
    if (team.rank() != 0) return;
    results(item, 0) = distance;
    results(item, 1) = static_cast<double>(rank - taken);
  }

  // A thread reads only the entries that it wrote, so these need no `sync`.

  template <class Team>
  PARAXIS_HOST_DEVICE double dot(const Team& team, const double* a, const double* b) const {
    double sum = 0;
    for (const index_t axis : share(team, axes.cols)) sum += a[axis] * b[axis];
    return team_sum(team, sum);
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void take_out(const Team& team, const double* direction, double* vector) const {
    const double along = dot(team, direction, vector) / dot(team, direction, direction);
    for (const index_t axis : share(team, axes.cols)) vector[axis] -= along * direction[axis];
  }
};

}  // namespace paraxis::detail
