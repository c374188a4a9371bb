#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "paraxis/eigh/sign_rule.hpp"

namespace paraxis::detail {

/// Fills the last row with a unit vector that is orthogonal to the others, which are orthonormal. It is the
/// coordinate axis that they cover least, less its projection on them. The matrix is on the host.
template <class T>
void complete_last_axis(const matrix_ref<T>& axes) {
  const index_t known = axes.rows - 1;
  const auto column = [&](index_t col) {
    std::vector<double> entries(known);
    for (index_t row = 0; row < known; ++row) entries[row] = axes(row, col);
    return entries;
  };
  const auto product = [&](const std::vector<double>& along, index_t col) {
    // Unlike inner_product, it may keep several sums, which do not wait for each other.
    const T* entries = &axes(0, col);
    if (axes.row_stride == 1) return std::transform_reduce(along.begin(), along.end(), entries, 0.0);
    return std::transform_reduce(along.begin(), along.end(), column(col).begin(), 0.0);
  };

  // The leverages add up to `known`, so one of twice as many is at most a half.
  std::vector<double> leverages(std::min(axes.cols, 2 * known));
  for (index_t col = 0; col < std::ssize(leverages); ++col) leverages[col] = product(column(col), col);
  const index_t pivot = std::ranges::min_element(leverages) - leverages.begin();

  std::vector<double> axis(axes.cols);
  axis[pivot] = 1;
  const auto subtract = [&](const std::vector<double>& along) {
    for (index_t col = 0; col < axes.cols; ++col) axis[col] -= product(along, col);
  };
  subtract(column(pivot));
  if (leverages[pivot] > 0.5) {  // Much has cancelled, so project again.
    std::vector<double> along(known);
    for_each_stored(axes.middle_rows(0, known),
                    [&](index_t row, index_t col) { along[row] += axes(row, col) * axis[col]; });
    subtract(along);
  }

  const auto [lowest, highest] = std::ranges::minmax(axis);
  const double contender = std::max(highest, -lowest) * (1 - sign_tie<T>);
  const double winner =
      *std::ranges::find_if(axis, [&](double entry) { return std::abs(entry) >= contender; });
  const double length = std::sqrt(std::inner_product(axis.begin(), axis.end(), axis.begin(), 0.0));
  const double factor = std::copysign(1 / length, winner);
  for (index_t col = 0; col < axes.cols; ++col) axes(known, col) = static_cast<T>(axis[col] * factor);
}

}  // namespace paraxis::detail
