#pragma once

#include <vector>

#include "table_data.hpp"

namespace paraxis::detail {

/// Rows that are labelled as a summary ("Total", "Mean"), groups' subtotals, and a first or last row that
/// adds up the others. Ascending.
std::vector<index_t> find_total_rows(const table_data& data);

}  // namespace paraxis::detail
