#pragma once

#include <algorithm>
#include <concepts>
#include <limits>
#include <vector>

#include "paraxis/core/index.hpp"
#include "paraxis/core/scalar.hpp"

namespace paraxis::detail {

/// The relative error allowed in a variance of a table of `T`. In float it leaves room to round the result.
template <class T>
inline constexpr double variance_tolerance = std::same_as<T, float> ? 9e-7 : 1e-10;

/// What an eigensolver in double may add to any eigenvalue, as a share of the first.
inline constexpr double eigensolver_error = 1e-15;

/// How far the eigenvalues of a Gram matrix can be trusted, from their sizes alone.
struct gram_accuracy {
  double widest_span;  ///< Of the first eigenvalue over one that is still accurate.
  double noise;        ///< In any eigenvalue, as a share of the trace.

  /// The span is that of double products. Coarser ones must also pass `axes_are_accurate`.
  static constexpr gram_accuracy of(precision products) {
    return {1e8, products == precision::single ? 32 * std::numeric_limits<float>::epsilon()
                                               : 1024 * std::numeric_limits<double>::epsilon()};
  }

  /// The same, where each eigenvalue must be within `tolerance` of itself.
  [[nodiscard]] constexpr gram_accuracy within(double tolerance) const {
    return {std::min(widest_span, tolerance / eigensolver_error), noise};
  }

  [[nodiscard]] bool resolves(const std::vector<double>& values, index_t count) const {
    return count == 0 || (values[count - 1] > 0 && values[count - 1] * widest_span >= values.front());
  }
};

}  // namespace paraxis::detail
