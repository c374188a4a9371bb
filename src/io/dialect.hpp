#pragma once

#include <vector>

#include "paraxis/io/read.hpp"
#include "records.hpp"

namespace paraxis::detail {

/// The first records: enough to judge a table by, and few enough to read several times.
std::vector<record> read_sample(line_cursor start, char separator);

/// The separator that the options or a `sep=` line state, or else the one that uncovers the most numbers.
/// Moves `start` past a `sep=` line.
char find_separator(line_cursor& start, const io::read_options& options);

}  // namespace paraxis::detail
