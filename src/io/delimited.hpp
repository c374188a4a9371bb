#pragma once

#include "bytes.hpp"
#include "paraxis/io/read.hpp"
#include "records.hpp"
#include "table_data.hpp"

namespace paraxis::detail {

/// `start` lies in `file`, which is UTF-8.
table_data read_delimited(const shared_bytes& file, line_cursor start, const io::read_options& options);

}  // namespace paraxis::detail
