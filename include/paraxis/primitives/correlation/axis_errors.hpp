#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/backend/common/team.hpp"
#include "paraxis/primitives/correlation/scatter_error.hpp"

// How a covariance matrix's rounding errors move its eigenvalues: by v'Ev, along each eigenvector v.
namespace paraxis::detail {

/// A column, in the covariance matrix's units.
struct column_spread {
  double variance = 0;
  double offset = 0;  ///< Of its mean from the origin that the products were taken about.
  double noise = 0;   ///< Its rounding gives its covariance with any y a variance of this times y's.
};

/// Sums over an axis's entries v.
struct axis_spread {
  double variance = 0;   ///< Of v^2 variance.
  double offset = 0;     ///< Of v offset.
  double noise = 0;      ///< Of v^2 noise.
  double own_noise = 0;  ///< Of v^4 noise.
  double own_error = 0;  ///< Of v^4 noise times the column's mean square.

  /// The deviation that the columns' noise gives to the axis's variance, which is `value`. The diagonal is
  /// exact, so each column's noise meets only the other columns' part of the scores.
  [[nodiscard]] double deviation(double value) const {
    return 2 *
           std::sqrt(std::max(noise * (value + offset * offset) - 2 * own_noise * value + own_error, 0.0));
  }
};

struct spread_along_axes {
  matrix_ref<const double> axes;  ///< As rows.
  const column_spread* columns;
  axis_spread* spreads;

  [[nodiscard]] constexpr index_t length() const { return axes.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t axis, const Team& team) const {
    axis_spread sum;
    for (const index_t col : share(team, axes.cols)) {
      const column_spread column = columns[col];
      const double weight = axes(axis, col) * axes(axis, col);
      sum.variance += weight * column.variance;
      sum.offset += axes(axis, col) * column.offset;
      sum.noise += weight * column.noise;
      sum.own_noise += weight * weight * column.noise;
      sum.own_error += weight * weight * column.noise * (column.variance + column.offset * column.offset);
    }
    sum = {team_sum(team, sum.variance), team_sum(team, sum.offset), team_sum(team, sum.noise),
           team_sum(team, sum.own_noise), team_sum(team, sum.own_error)};
    if (team.rank() == 0) spreads[axis] = sum;
  }
};

/// Noise that couples two axes by `coupling` also pushes their values apart: by about its square over their
/// gap, and among m equal values by sqrt(m) times it. Values beyond the list may all equal its last.
inline double repulsion(std::span<const double> values, index_t axis, double coupling, index_t cols) {
  const double near = 4 * std::sqrt(static_cast<double>(cols)) * coupling;
  const auto first = std::ranges::lower_bound(values, values[axis] + near, std::greater());
  const auto end = std::ranges::upper_bound(values, values[axis] - near, std::greater());
  const bool may_go_on = end == values.end() && end - first > 1;
  const index_t others = end - first - 1 + (may_go_on ? cols - std::ssize(values) : 0);
  return std::sqrt(static_cast<double>(others)) * coupling;
}

/// Whether the values of these resident `axes` are within `tolerance` of themselves. `values` descend, and
/// may go on beyond the axes. `drift_share` is `scatter_error::share()`.
template <any_executor K>
bool axes_are_accurate(const K& k, const std::vector<double>& values, const matrix_ref<const double>& axes,
                       const std::vector<column_spread>& columns, double drift_share, double tolerance) {
  const auto are_accurate = [&](const auto& spread_of) {
    for (index_t axis = 0; axis < axes.rows; ++axis) {
      const axis_spread spread = spread_of(axis);
      const double value = values[axis];
      const double error = drift_share * std::max(value, spread.variance) +
                           safe_deviations * spread.deviation(value) +
                           repulsion(values, axis, 2 * std::sqrt(spread.noise * value), axes.cols);
      if (!(error <= tolerance * value)) return false;
    }
    return true;
  };
  // Without noise, the widest column bounds every axis.
  const axis_spread widest{std::ranges::max(columns, {}, &column_spread::variance).variance};
  const bool has_noise = std::ranges::max(columns, {}, &column_spread::noise).noise > 0;
  if (axes.rows == 0 || (!has_noise && are_accurate([&](index_t /*axis*/) { return widest; }))) return true;

  const buffer<column_spread> resident_columns = upload(k, columns);
  const buffer<axis_spread> found = k.template allocate<axis_spread>(1, axes.rows);
  k.for_items(axes.rows, spread_along_axes{axes, resident_columns.data(), found.data()});
  const std::vector<axis_spread> spreads = fetch(k, found);
  return are_accurate([&](index_t axis) { return spreads[axis]; });
}

}  // namespace paraxis::detail
