#pragma once

#include "paraxis/core/progress.hpp"

namespace paraxis {

struct reduction_options {
  /// Form the orthogonal factors too.
  bool factors = false;
  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

}  // namespace paraxis
