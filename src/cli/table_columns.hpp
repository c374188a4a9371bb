#pragma once

#include <paraxis/io/table.hpp>
#include <string>
#include <vector>

#include "words.hpp"

namespace cli {

/// False for a column that goes by its number.
inline bool is_named(const paraxis::io::table& table, index_t column) {
  return table.name(column) != std::to_string(column + 1);
}

inline bool has_header(const paraxis::io::table& table) {
  for (index_t column = 0; column < table.cols(); ++column) {
    if (is_named(table, column)) return true;
  }
  return false;
}

inline std::vector<index_t> numeric_columns(const paraxis::io::table& table) {
  std::vector<index_t> columns;
  for (index_t column = 0; column < table.cols(); ++column) {
    if (table.kind(column) == paraxis::io::column_kind::numeric) columns.push_back(column);
  }
  return columns;
}

}  // namespace cli
