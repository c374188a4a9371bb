#pragma once

#include <functional>
#include <optional>

#include "bytes.hpp"
#include "paraxis/io/read.hpp"
#include "records.hpp"
#include "text_rows.hpp"

namespace paraxis::detail {

/// `start` lies in `file`, which is UTF-8.
table_data read_delimited(const shared_bytes& file, line_cursor start, const io::read_options& options);

/// What is known of a file beyond its top.
struct rest_of_file {
  bool is_empty = false;
  /// Shows the rest to a function, some whole lines at a time, for as long as that returns true. A stream has
  /// none.
  std::function<void(const std::function<bool(line_cursor)>&)> look_ahead{};
  /// Of all the rows, if they have been read before.
  std::optional<row_census> census{};
};

/// For a file of which `top` is the beginning.
row_parser open_delimited(const shared_bytes& top, line_cursor start, const rest_of_file& rest,
                          const io::read_options& options);

}  // namespace paraxis::detail
