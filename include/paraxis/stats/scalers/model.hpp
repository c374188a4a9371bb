#pragma once

#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"

namespace paraxis::detail {

/// What a scaler holds, on the host.
template <class T>
struct scaler_model {
  std::vector<column_map> forward{};
  std::vector<column_map> inverse{};
  stored_vector<T> minimum;
  stored_vector<T> maximum;
  stored_vector<T> mean;
  stored_vector<T> scale{};  ///< Empty unless standardising.
  std::vector<warning> warnings{};
  column_summary seen{};  ///< For `partial_fit`. It has no rows if a file did not hold it.
};

}  // namespace paraxis::detail
