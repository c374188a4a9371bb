#pragma once

#include <paraxis/io/table.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "words.hpp"

namespace cli {

/// A row or column that a list picked, counting from 0.
struct pick {
  index_t index;
  bool in_range;  ///< As part of a range, and not singled out.
};

/// From `first` to just before `end`. Rows go by their numbers, less 1.
struct index_range {
  index_t first;
  index_t end;
  bool is_range = false;  ///< Whether a list wrote it as one.
};

/// Turns lists such as `2-11,Points` into a table's rows or columns. `flag` is for messages.
class name_list {
 public:
  using places = std::vector<std::pair<index_t, std::string>>;

  static name_list of_columns(const paraxis::io::table& table);
  static name_list of_rows(const paraxis::io::table& table);
  /// For a table in pieces: `named` has at least the rows whose names the lists hold.
  static name_list of_some_rows(index_t count, const places& named);

  [[nodiscard]] std::vector<index_range> find_ranges(std::string_view flag,
                                                     const std::vector<std::string>& lists) const;
  [[nodiscard]] std::vector<pick> find_all(std::string_view flag,
                                           const std::vector<std::string>& lists) const;
  /// For each column, whether the lists pick it.
  [[nodiscard]] std::vector<bool> mark_all(std::string_view flag,
                                           const std::vector<std::string>& lists) const;
  [[nodiscard]] index_t find_one(std::string_view flag, const std::string& item) const;

 private:
  name_list(std::string_view noun, index_t count, std::vector<std::string> names)
      : noun_(noun), count_(count), names_(std::move(names)) {}

  [[nodiscard]] std::vector<index_range> named(std::string_view name) const;
  [[nodiscard]] std::vector<index_range> numbered(std::string_view item) const;
  [[nodiscard]] std::vector<index_range> find_item(std::string_view flag, std::string_view item) const;
  [[noreturn]] void refuse_unknown(std::string_view flag, std::string_view item) const;

  std::string noun_;
  index_t count_;
  std::vector<std::string> names_;  ///< Empty for rows without names.
  std::vector<index_t> places_;     ///< Of the names, if they are only some.
};

/// For each of the table's rows, whether its number is in a range.
std::vector<bool> mark_rows(const paraxis::io::table& table, const std::vector<index_range>& ranges);
/// The same for lists that are yet to be looked up.
std::vector<bool> mark_rows(const paraxis::io::table& table, std::string_view flag,
                            const std::vector<std::string>& lists);

/// Whether empty rows were skipped before its last one.
bool skips_numbers(const paraxis::io::table& table);

/// As `read_options` takes the columns that the lists single out.
std::vector<std::string> single_items(const std::vector<std::string>& lists);

/// A name for each row, or none.
std::vector<std::string> row_names(const paraxis::io::table& table);

}  // namespace cli
