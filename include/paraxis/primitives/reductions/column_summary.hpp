#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <vector>

#include "paraxis/core/error.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/data/mapped_table.hpp"

namespace paraxis::detail {

/// One column's moments. All but the extremes describe the column times `prescale`, whose squares are safe.
struct column_moment {
  double prescale = 1;
  double origin = 0;  ///< origin + offset is the mean, to about twice a double's digits.
  double offset = 0;
  double mean_square = 0;  ///< About the mean.
  double minimum = 0;
  double maximum = 0;
  double shifted_sum = 0;  ///< offset times the weight, but undivided, so that whole numbers sum exactly.

  [[nodiscard]] double mean() const { return (origin + offset) / prescale; }

  /// `correction` is the `variance_correction`.
  [[nodiscard]] double deviation(double correction) const {
    return std::sqrt(mean_square * correction) / prescale;
  }

  /// Maps the column to its prescaled deviations from the mean, times `factor`.
  [[nodiscard]] column_map centred(double factor) const {
    return {prescale, origin, factor, offset * factor};
  }
};

struct column_summary {
  double weight = 0;
  index_t rows = 0;  ///< Those of positive weight.
  std::vector<column_moment> columns{};

  static auto fields(auto& self) { return std::tie(self.weight, self.rows, self.columns); }
};

/// The power of two that brings values between these extremes near 1.
template <class T>
double prescale_for(double minimum, double maximum) {
  constexpr double smallest = std::numeric_limits<T>::min();
  const double magnitude = std::max(-minimum, maximum);
  if (magnitude == 0 || !is_finite(magnitude)) return 1;
  return 1 / std::clamp(power_of_two_within(magnitude), smallest, 1 / smallest);
}

/// Weights whose total is below 2 are taken for fractions of 1, since rounding can at most double each.
inline bool are_shares(double total_weight) {
  return total_weight < 2 - 1e-6;
}

/// False too if total - ddof is only rounding error, which must not become a variance's divisor.
inline bool exceeds_ddof(double total_weight, double ddof) {
  const double total = are_shares(total_weight) ? std::min(total_weight, 1.0) : total_weight;
  return total - ddof > 1e-4 * std::min(ddof, 1.0);
}

/// What turns a mean square about the mean into a variance that divides by the total weight less `ddof`.
inline double variance_correction(double total_weight, double ddof) {
  if (!is_finite(ddof) || ddof < 0) throw invalid_input(concat("ddof must be 0 or more, not ", ddof));
  if (!exceeds_ddof(total_weight, ddof)) {
    const bool is_rounded = are_shares(total_weight) && total_weight != 1;
    throw invalid_input(concat("a variance needs more rows than ddof: the rows' total weight is ",
                               total_weight, is_rounded ? ", which counts as rounded shares of 1," : "",
                               " and ddof is ", ddof, "; weights that are shares need a ddof of 0"));
  }
  return total_weight / (total_weight - ddof);
}

}  // namespace paraxis::detail
