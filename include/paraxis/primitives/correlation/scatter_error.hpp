#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "paraxis/core/scalar.hpp"

namespace paraxis::detail {

/// What rounding did to a scatter matrix. Each list has an entry for each column, or none.
struct scatter_error {
  precision products = precision::full;
  /// The diagonal's relative error, measured against the columns' totals. No model would do: in a column of
  /// few values the roundings repeat, and do not cancel. The other entries' partial sums are no larger, and
  /// so neither are their errors.
  std::vector<double> drift{};
  /// From digits: the variance that rounding this column gives to the correlation with any other.
  std::vector<double> noise{};

  /// The drift's effect on the variance along a unit vector v is at most this share of the larger of that
  /// variance and sum v_j^2 variance_j.
  [[nodiscard]] double share() const {
    constexpr double margin = 3;
    double largest = 4e-15;  // The totals are themselves sums in double.
    for (const double error : drift) largest = std::max(largest, std::abs(error));
    return margin * largest;
  }
};

/// The variance of a random rounding, in squared quanta.
inline constexpr double rounding_variance = 1.0 / 6;

/// A random error is taken to be within this many of its deviations.
inline constexpr double safe_deviations = 4.5;

}  // namespace paraxis::detail
