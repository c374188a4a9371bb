#include "matrix_market_header.hpp"

#include <cmath>
#include <string>
#include <vector>

#include "cell.hpp"
#include "matrix_market.hpp"
#include "size_limits.hpp"

namespace paraxis::detail {
namespace {

std::string_view take_first_line(line_cursor& cursor) {
  std::string_view line;
  while (line.empty() && !cursor.rest.empty()) line = trim(cursor.take());
  return line;
}

void parse_banner(std::string_view banner, matrix_market_header& header) {
  const auto take_one_of = [&](const std::vector<std::string_view>& known, std::string_view expected) {
    std::string word = in_lower_case(take_field(banner));
    if (word == "complex")
      refuse("complex Matrix Market files are not supported; save the matrix as a dense .npy array");
    if (!is_one_of(word, known)) {
      refuse("the Matrix Market banner has ", word.empty() ? "nothing" : excerpt(word), " where it needs ",
             expected);
    }
    return word;
  };
  const std::string_view line = banner;
  banner.remove_prefix(std::min(banner.find_first_not_of('%'), banner.size()));
  if (!same_word(take_field(banner), "MatrixMarket"))
    refuse("the banner ", excerpt(line), " must start with %%MatrixMarket and a plain space");
  take_one_of({"matrix"}, "matrix");
  header.is_array = take_one_of({"coordinate", "array"}, "coordinate or array") == "array";
  header.is_pattern = take_one_of({"real", "double", "integer", "unsigned-integer", "pattern"},
                                  "real, integer or pattern") == "pattern";
  const std::string symmetry = take_one_of({"general", "symmetric", "hermitian", "skew-symmetric"},
                                           "general, symmetric or skew-symmetric");
  if (symmetry != "general")
    header.symmetry = symmetry == "skew-symmetric" ? matrix_symmetry::skew : matrix_symmetry::symmetric;
  if (header.is_array && header.is_pattern) refuse("a Matrix Market array cannot be a pattern");
}

void parse_size(std::string_view line, matrix_market_header& header) {
  const std::string place = concat("line ", header.size_line, " (", excerpt(line), ')');
  const auto refuse_line = [&] {
    refuse(place, " should give the numbers of ",
           header.is_array ? "rows and columns" : "rows, columns and entries");
  };
  const auto take_count = [&] {
    const index_t count = parse_whole_number(take_field(line)).value_or(-1);
    if (count < 0) refuse_line();
    return count;
  };
  header.rows = take_count();
  header.cols = take_count();
  if (!header.is_array) header.entries = take_count();
  if (!take_field(line).empty()) refuse_line();
  if (header.symmetry != matrix_symmetry::general && header.rows != header.cols)
    refuse(place, ": a matrix with a symmetry must be square");
  require_indexable(header.rows, header.cols);
  if (!header.is_array) return;
  const index_t side = header.symmetry == matrix_symmetry::skew ? header.rows - 1 : header.rows;
  header.entries = header.symmetry == matrix_symmetry::general ? side * header.cols : side * (side + 1) / 2;
}

}  // namespace

std::string_view take_field(std::string_view& line) {
  constexpr std::string_view blanks = " \t";
  line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
  if (line.starts_with('%')) return {};
  const std::string_view word = line.substr(0, line.find_first_of(blanks));
  line.remove_prefix(word.size());
  return word;
}

std::optional<index_t> parse_whole_number(std::string_view word) {
  const std::optional<double> value = parse_number(word, {});
  if (!value || std::abs(*value) > 0x1p62 || *value != std::floor(*value)) return std::nullopt;
  return static_cast<index_t>(*value);
}

bool is_matrix_market(line_cursor start) {
  return in_lower_case(take_first_line(start).substr(0, 32)).find("%matrixmarket") != std::string::npos;
}

matrix_market_header read_matrix_market_header(line_cursor& cursor) {
  matrix_market_header header;
  parse_banner(take_first_line(cursor), header);
  while (!cursor.rest.empty()) {
    header.size_line = cursor.line;
    const std::string_view line = cursor.take();
    if (std::string_view rest = line; take_field(rest).empty()) continue;
    parse_size(line, header);
    return header;
  }
  refuse("the Matrix Market file ends before the line that gives its size");
}

}  // namespace paraxis::detail
