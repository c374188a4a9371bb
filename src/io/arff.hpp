#pragma once

#include "paraxis/io/read.hpp"
#include "records.hpp"
#include "text_rows.hpp"

namespace paraxis::detail {

/// The text is UTF-8.
table_data read_arff(line_cursor start, const io::read_options& options);

/// For a file of which `top` is the beginning. A sparse row grows when it is read, so a piece stops at
/// `most_cells`.
row_parser open_arff(line_cursor top, index_t most_cells, const io::read_options& options);

}  // namespace paraxis::detail
