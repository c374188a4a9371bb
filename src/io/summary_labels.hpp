#pragma once

#include <vector>

#include "table_data.hpp"

namespace paraxis::detail {

/// What the words in a row's label say of it.
struct worded_row {
  index_t row;
  index_t column;
  int statistic;      ///< Which one the whole label names, such as "Max" or "Total", if any.
  int weight;         ///< Of that name as evidence: 2, or 1 if people and classes bear it too. 0 without one.
  bool says_summary;  ///< It starts or ends with such as "Total" or "Mean".
};

/// Ascending. Labels stand in the first few text columns, or in place of a number.
std::vector<worded_row> find_worded_rows(const table_data& piece, int threads);

}  // namespace paraxis::detail
