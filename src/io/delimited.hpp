#pragma once

#include "bytes.hpp"
#include "paraxis/io/read.hpp"
#include "records.hpp"
#include "text_rows.hpp"

namespace paraxis::detail {

/// `start` lies in `file`, which is UTF-8.
table_data read_delimited(const shared_bytes& file, line_cursor start, const io::read_options& options);

/// For a file of which `top` is the beginning, or with `is_whole` all.
row_parser open_delimited(const shared_bytes& top, line_cursor start, bool is_whole,
                          io::read_options options);

}  // namespace paraxis::detail
