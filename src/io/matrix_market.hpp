#pragma once

#include "bytes.hpp"
#include "records.hpp"
#include "table_data.hpp"

namespace paraxis::detail {

/// Whether the first line that is not blank has the format's banner, even a spoiled one.
bool is_matrix_market(line_cursor start);

/// `start` lies in `text`. A list of coordinates gives a sparse table, and an array a dense one.
table_data read_matrix_market(const shared_bytes& text, line_cursor start, int threads);

}  // namespace paraxis::detail
