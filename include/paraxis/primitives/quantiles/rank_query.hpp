#pragma once

#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// The ranks that are wanted from a sorted column.
struct rank_query {
  std::vector<index_t> ranks;       ///< Ascending, counting from 0.
  const index_t* places = nullptr;  ///< Each row's multiplicity, resident. Null means 1.
};

}  // namespace paraxis::detail
