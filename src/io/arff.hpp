#pragma once

#include "paraxis/io/read.hpp"
#include "records.hpp"
#include "table_data.hpp"

namespace paraxis::detail {

/// The text is UTF-8.
table_data read_arff(line_cursor start, const io::read_options& options);

}  // namespace paraxis::detail
