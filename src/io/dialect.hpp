#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cell.hpp"
#include "paraxis/io/read.hpp"
#include "records.hpp"

namespace paraxis::detail {

/// The first records: enough to judge a table by, and few enough to read several times.
std::vector<record> read_sample(line_cursor start, char separator);

/// The separator that the options or a `sep=` line state, or else the one that uncovers the most numbers.
/// Moves `start` past a `sep=` line.
char find_separator(line_cursor& start, const io::read_options& options);

/// The decimal mark that the rows of data show, or nothing if later rows may yet show one. Refuses a table
/// where 1,234 could be read either way.
std::optional<number_format> find_number_format(std::span<const record> rows, char separator,
                                                const io::read_options& options,
                                                std::vector<std::string>& notes);

/// The same for such later rows.
std::optional<number_format> find_number_format(line_cursor rows, char separator,
                                                std::vector<std::string>& notes);

}  // namespace paraxis::detail
