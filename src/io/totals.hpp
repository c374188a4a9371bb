#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "summary_labels.hpp"
#include "table_data.hpp"

namespace paraxis::detail {

class column_sums {
 public:
  void add(std::span<const double> row, int times = 1);
  void add(const column_sums& other);

  /// How many of a row's numbers are these sums, or 0 unless most are.
  [[nodiscard]] index_t matches(std::span<const double> row, index_t fewest_terms) const;

 private:
  struct sum {
    double total = 0;
    index_t terms = 0;
  };

  std::vector<sum> sums_;
};

/// Finds rows that are labelled as a summary ("Total", "Mean"), groups' subtotals, and a first or last row
/// that adds up the others.
class total_finder {
 public:
  /// `threads` is 0 for one on every core.
  explicit total_finder(int threads = 1) : threads_(threads) {}

  /// Takes a table, or its pieces in order. The rows count within the piece, and ascend. A first row's
  /// total or a closing statistic that has gone by is refused.
  std::vector<index_t> find(const table_data& piece, bool is_last);

 private:
  /// The rows since the last total in one column of labels.
  struct group {
    std::string last_label;
    std::optional<column_sums> sums;  ///< Unset while that is all the rows.
  };

  void find_labelled(const table_data& piece, std::size_t column, bool is_first, std::set<index_t>& found);
  void find_closing(const string_list& labels, bool is_last, std::set<index_t>& found);
  [[nodiscard]] bool starts_with_sum() const;

  int threads_;
  index_t rows_ = 0;
  column_sums all_;
  std::vector<double> first_row_;
  std::vector<group> groups_;
  closing_statistics closing_;
};

/// Whether a piece of one part of a file could hold a total that only the other parts would show.
bool may_depend_on_other_parts(const table_data& piece, const table_data& head, bool starts_file,
                               bool ends_file);

}  // namespace paraxis::detail
