#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "layout.hpp"
#include "table_data.hpp"

// Tells a table's numbers from its labels and identifiers.
namespace paraxis::detail {

/// How many of a column's cells are not plain numbers.
struct tally {
  index_t missing = 0;
  index_t words = 0;
  index_t amounts = 0;                   ///< Numbers with a unit, a currency or the like.
  std::vector<std::string> spellings{};  ///< Of the words: up to three.
  bool has_rounded = false;              ///< Whether an integer has more digits than a double.

  void add(std::string_view cell);
  void add(const tally& later);
};

/// What the header, the first rows and the options say of a column.
struct column_traits {
  std::string name;
  bool names_rows = false;         ///< As the caller or its name says.
  bool is_identifier = false;      ///< By its name.
  bool is_padded = false;          ///< Whole numbers, filled up with zeros.
  bool is_wanted = false;          ///< As numbers.
  bool varies = false;             ///< Its numbers are too many to be the levels of a category.
  bool is_measured = false;        ///< Some of them have fractions.
  bool has_capital_codes = false;  ///< Such as EU and AS, beside which NA is one more.

  [[nodiscard]] io::column_kind kind(const tally& seen, index_t rows) const;
};

std::vector<column_traits> find_traits(const layout& table, const io::read_options& options);

/// The column that `read_options::row_names` picks by its name or, failing that, by its number. Otherwise -1.
index_t find_row_names(const std::vector<std::string>& names, index_t width, const io::read_options& options);

}  // namespace paraxis::detail
