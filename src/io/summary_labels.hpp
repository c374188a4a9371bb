#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "text.hpp"

// The words that label rows of statistics.
namespace paraxis::detail {

/// Such as "Total" or "Std dev", which say so wherever they stand.
bool is_summary_label(std::string_view label);

/// Also such as "Max" or "Median", which are names of people, places and classes too.
bool could_name_statistic(std::string_view label);

/// Finds the rows that close a table with its statistics, under labels that no row above them has.
class closing_statistics {
 public:
  /// Takes the labels of each piece but the last, in order.
  void pass(const string_list& labels);

  /// How many such rows there are, from the last piece's labels. Some may lie before that piece.
  [[nodiscard]] index_t count(const string_list& labels) const;

 private:
  [[nodiscard]] index_t run_at_end(const string_list& labels) const;

  std::set<std::string, std::less<>> seen_;
  index_t run_ = 0;  ///< At the end of the pieces so far.
};

}  // namespace paraxis::detail
