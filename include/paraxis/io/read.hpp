#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "paraxis/core/index.hpp"
#include "paraxis/io/table.hpp"

namespace paraxis::io {

/// A file of vectors that each start with their dimension. Its content does not tell the type of the values.
enum class vector_format {
  fvecs,  ///< 32-bit floats.
  bvecs,  ///< Bytes, from 0 to 255.
  ivecs,  ///< 32-bit integers.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(vector_format format) {
  if (format == vector_format::fvecs) return "fvecs";
  return format == vector_format::bvecs ? "bvecs" : "ivecs";
}

/// How to read delimited text; what is left unset is worked out from the table.
struct read_options {
  index_t skip_rows = 0;            ///< Lines to ignore at the top.
  std::optional<char> separator{};  ///< A space stands for any run of spaces and tabs.
  std::optional<char> decimal{};    ///< '.' or ','. Setting it also allows marks between thousands.
  std::optional<bool> header{};     ///< Whether the first row names the columns.
  bool keep_totals = false;         ///< Accept rows that look like totals of the others.
  std::string encoding = "UTF-8";   ///< Any name that iconv knows. A byte order mark overrides it.
  int threads = 0;                  ///< For a large file; 0 is one on every core that may be used.
  /// Use an array of native floats, doubles or bytes where it lies in its file, which is quicker than a copy.
  /// The file must then not be rewritten while the numbers are in use. One beyond half the memory is always
  /// mapped.
  bool map_arrays = false;
  /// The column that names the rows: its name or, if none has that, its number from 1.
  std::optional<std::string> row_names{};
  /// Columns, given the same way, that are numeric even if they look like codes. Absent ones are passed over.
  std::vector<std::string> numeric{};
  bool transpose = false;  ///< The file has a variable in each row, and an observation in each column.
  /// For a file of vectors whose name does not end in its format, as a stream's cannot.
  std::optional<vector_format> format{};
};

/// Reads delimited text, ARFF, Matrix Market, a NumPy array or SciPy's .npz, told apart by content, or a file
/// of vectors. Any may be compressed. Throws `invalid_input` for a file that is unreadable, malformed or
/// ambiguous, or that changes meanwhile. Where an option may help, that is a `read_error`.
[[nodiscard]] table read_table(const std::filesystem::path& path, const read_options& options = {});

/// The same for the rest of a stream.
[[nodiscard]] table read_table(std::istream& input, const read_options& options = {});

}  // namespace paraxis::io

PARAXIS_END_HEADER
