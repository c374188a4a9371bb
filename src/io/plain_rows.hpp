#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cell.hpp"
#include "table_data.hpp"

namespace paraxis::detail {

/// The quick way through an ordinary row: numbers are parsed where they lie, which also finds their ends.
/// It declines whatever needs the full rules of `record_reader`.
class plain_row_splitter {
 public:
  struct cell {
    std::size_t column;
    std::string_view text;
  };

  plain_row_splitter(std::span<const table_column> columns, char separator, number_format format);

  /// Writes the plain numbers to their slots. Returns false if it declines the line.
  bool split(std::string_view line, double* slots);

  /// The last row's cells that were not plain numbers.
  [[nodiscard]] const std::vector<cell>& others() const { return others_; }

 private:
  [[nodiscard]] bool separates(char c) const { return c == separator_ || (separator_ == ' ' && c == '\t'); }
  [[nodiscard]] std::size_t end_of_run(std::string_view line, std::size_t at) const;
  std::size_t take_other(std::string_view line, std::size_t at, std::size_t column);

  std::vector<index_t> slots_;  ///< -1 for text.
  char separator_;
  bool has_decimal_commas_;
  bool is_usable_;
  std::string with_points_;
  std::vector<cell> others_;
};

}  // namespace paraxis::detail
