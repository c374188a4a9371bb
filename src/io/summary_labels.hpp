#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "table_data.hpp"

// What the words in a row's labels say of it.
namespace paraxis::detail {

struct worded_row {
  index_t row;
  index_t column;
  int statistic;      ///< Which one the whole label names, such as "Max" or "Total". Otherwise -1.
  bool says_summary;  ///< It starts or ends with such as "Total" or "Mean".
};

/// Ascending. Labels stand in the first few text columns, or in place of a number.
std::vector<worded_row> find_worded_rows(const table_data& piece, int threads);

/// The rows that close a table under the names of statistics, which no other row has.
class closing_statistics {
 public:
  /// Takes every label that names one, in order.
  void add(const worded_row& label, row_place place);

  /// `last` is the last row that holds numbers.
  [[nodiscard]] std::vector<row_place> up_to(index_t last) const;

 private:
  using key = std::pair<index_t, int>;  ///< The column and the statistic.

  std::map<key, std::pair<row_place, bool>> last_uses_;  ///< And whether it is the only one.
};

}  // namespace paraxis::detail
