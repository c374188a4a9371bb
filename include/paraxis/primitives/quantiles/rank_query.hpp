#pragma once

#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// Which places of a sorted column are wanted.
struct rank_query {
  std::vector<index_t> ranks;       ///< Ascending, counting from 0.
  const index_t* places = nullptr;  ///< How many each row takes, in the back end's memory. Null gives it one.
};

}  // namespace paraxis::detail
