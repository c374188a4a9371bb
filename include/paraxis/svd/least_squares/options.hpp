#pragma once

#include <optional>

#include "paraxis/core/progress.hpp"
#include "paraxis/data/row_weights.hpp"

namespace paraxis {

struct least_squares_options {
  /// Each row's squared residual counts this many times.
  row_weights weights{};
  /// A singular value counts towards the rank if it exceeds this share of the first one.
  std::optional<double> rank_tolerance{};
  /// Fit a constant term too. It counts towards the rank, but not towards a solution's norm.
  bool intercept = false;
  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

}  // namespace paraxis
