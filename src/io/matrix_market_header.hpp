#pragma once

#include <optional>
#include <string_view>

#include "records.hpp"

namespace paraxis::detail {

enum class matrix_symmetry { general, symmetric, skew };

struct matrix_market_header {
  bool is_array = false;    ///< Its lines have no indices, and go down one column after another.
  bool is_pattern = false;  ///< Its lines have no value, and stand for a 1.
  matrix_symmetry symmetry = matrix_symmetry::general;
  index_t rows = 0;
  index_t cols = 0;
  index_t entries = 0;    ///< The lines of data that follow.
  index_t size_line = 0;  ///< The line that says so.
};

/// Moves past the banner, the comments and the size.
matrix_market_header read_matrix_market_header(line_cursor& cursor);

/// Moves past the next word of a line. Empty at its end, or at a comment.
std::string_view take_field(std::string_view& line);

/// R writes a round one as 1e+05.
std::optional<index_t> parse_whole_number(std::string_view word);

}  // namespace paraxis::detail
