#pragma once

#include <limits>
#include <vector>

#include "paraxis/core/index.hpp"
#include "paraxis/core/scalar.hpp"

namespace paraxis::detail {

/// How far the eigenvalues of a Gram matrix can be trusted, given the precision of its products.
struct gram_accuracy {
  double widest_span;  ///< Of the first eigenvalue over one that is still accurate.
  double noise;        ///< In any eigenvalue, as a share of the trace.

  static constexpr gram_accuracy of(precision products) {
    return products == precision::single ? gram_accuracy{1e4, 32 * std::numeric_limits<float>::epsilon()}
                                         : gram_accuracy{1e8, 1024 * std::numeric_limits<double>::epsilon()};
  }

  [[nodiscard]] bool resolves(const std::vector<double>& values, index_t count) const {
    return count == 0 || (values[count - 1] > 0 && values[count - 1] * widest_span >= values.front());
  }
};

}  // namespace paraxis::detail
