#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include "paraxis/core/error.hpp"

// Far above real use, so that a file that is no table is refused before it fills the memory.
namespace paraxis::detail {

inline constexpr std::size_t longest_line = 64'000'000;
inline constexpr std::size_t longest_run_on = 4'000'000;  // Of a row, beyond its first line.
inline constexpr std::size_t most_columns = 1'000'000;

/// Unlike other faults, it does not depend on a guess at the file's form.
class beyond_limit : public invalid_input {
 public:
  using invalid_input::invalid_input;
};

/// `line` is 0 if its number is not known.
inline void require_line_fits(std::size_t bytes, index_t line) {
  if (bytes <= longest_line) return;
  throw beyond_limit(concat(line > 0 ? concat("line ", line) : "a line",
                            " is longer than the limit of 64 MB; save a table this wide as .npy"));
}

inline void require_columns_fit(std::size_t columns, index_t line) {
  if (columns <= most_columns) return;
  throw beyond_limit(
      concat("line ", line, " goes beyond the limit of 1,000,000 columns; save a table this wide as .npy"));
}

inline void require_indexable(index_t rows, index_t cols) {
  if (rows == 0 || cols == 0) throw invalid_input(concat("the matrix is empty: ", rows, " x ", cols));
  if (std::max(rows, cols) <= std::numeric_limits<std::int32_t>::max()) return;
  throw beyond_limit(concat("the file claims a ", rows, " x ", cols, " matrix; a side must be below 2^31"));
}

/// Even an empty row or column takes memory, which must grow with the file and not with what it claims.
inline void require_sparse_shape(index_t rows, index_t cols, index_t entries) {
  if (std::max(rows, cols) <= std::max(index_t{1} << 22, 64 * entries)) return;
  throw beyond_limit(concat("the file claims a ", rows, " x ", cols, " matrix, but its entries number only ",
                            entries, "; leave out the empty rows and columns"));
}

}  // namespace paraxis::detail
