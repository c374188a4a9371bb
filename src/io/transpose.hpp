#pragma once

#include "table_data.hpp"

namespace paraxis::detail {

/// The numeric columns become rows, and the rows columns: text ones, if they are mostly words. The numbers
/// stay where they lie.
table_data transposed(table_data file);

}  // namespace paraxis::detail
