#pragma once

#include <cstdint>

#include "paraxis/core/optional_count.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/row_weights.hpp"

namespace paraxis {

struct silhouette_options {
  row_weights weights{};  ///< A weight above 1 stands for copies of its row.
  /// A larger table is judged by about this many rows, and by more where a cluster would get under 32.
  /// Without a size, every pair of rows is measured.
  optional_count sample_size = 10'000;
  std::uint64_t seed = 0;        ///< Chooses the sample.
  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

}  // namespace paraxis
