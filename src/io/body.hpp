#pragma once

#include <vector>

#include "bytes.hpp"
#include "layout.hpp"
#include "text_rows.hpp"

namespace paraxis::detail {

/// A delimited file, and how to read it.
struct body_source {
  const shared_bytes& file;
  const layout& table;
  const std::vector<column_traits>& traits;
  char separator;
  number_format format;
  int threads;
};

/// What these rows show each column to be.
std::vector<io::column_kind> judge_columns(const std::vector<column_traits>& traits, const row_census& rows);

/// Reads every row, and decides which columns are numeric.
text_rows read_body(const body_source& source);

/// Reads the rows of `text`, which lies in the file, into columns of these kinds.
text_rows read_body(const body_source& source, line_cursor text, const std::vector<io::column_kind>& kinds);

}  // namespace paraxis::detail
