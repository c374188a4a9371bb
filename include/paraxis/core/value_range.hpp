#pragma once

#include <limits>

#include "paraxis/core/error.hpp"

namespace paraxis {

/// The values from `low` to `high`, both included.
struct value_range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  /// Whether the value is in the range. A float meets the bounds as floats, so that 0.1f is within {0, 0.1}.
  /// NaN is in no range.
  template <class T>
  [[nodiscard]] constexpr bool holds(T value) const {
    return value >= static_cast<T>(low) && value <= static_cast<T>(high);
  }
};

namespace detail {

inline void validate(const value_range& range) {
  require(range.low <= range.high, "a range cannot run from ", range.low, " to ", range.high);
}

}  // namespace detail
}  // namespace paraxis
