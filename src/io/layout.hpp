#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "paraxis/io/read.hpp"
#include "records.hpp"
#include "text.hpp"

namespace paraxis::detail {

/// Where the table lies in its file.
struct layout {
  std::size_t width = 0;           ///< Columns, not counting one made by a trailing separator.
  std::vector<std::string> names;  ///< One a column, or none without a header.
  std::span<const record> rows{};  ///< The part of the sample that is data; never empty.
  index_t comments_above = 0;      ///< Comment lines skipped before the first row.
  index_t empty_rows_above = 0;    ///< Between the header and the first row.

  [[nodiscard]] bool fits(const record& row) const {
    return row.cells.size() >= width && row.filled() <= width;
  }
};

/// What R and pandas call a column of row names.
inline bool is_index_name(std::string_view name) {
  return name == "rownames" || name == "row.names" || name == "Unnamed: 0" || name.starts_with("Unnamed: 0.");
}

/// Tells titles, header and data apart in a sample that was read from `start`, and refuses where it cannot.
layout find_layout(line_cursor start, std::span<const record> sample, char separator,
                   const io::read_options& options, note_list& notes);

}  // namespace paraxis::detail
