#pragma once

#include "paraxis/core/progress.hpp"
#include "paraxis/core/row_weights.hpp"

namespace paraxis {

struct describe_options {
  row_weights weights{};
  double ddof = 1;          ///< Deviations divide by the total weight less this.
  bool correlation = true;  ///< False spares the p x p matrix.
  progress_callback progress{};
};

}  // namespace paraxis
