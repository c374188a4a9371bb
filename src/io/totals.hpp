#pragma once

#include <optional>
#include <vector>

#include "column_sums.hpp"
#include "summary_labels.hpp"

namespace paraxis::detail {

/// Finds the rows that sum or average others: those above it in its group, or all. Without a word such as
/// "Total" in its label, a row has to agree beyond chance.
class total_finder {
 public:
  /// `threads` is 0 for one on every core.
  explicit total_finder(int threads = 1) : threads_(threads) {}

  /// Takes a table, or its pieces in order.
  void add(const table_data& piece, bool is_last);

  /// So far, ascending. They count from the first piece.
  [[nodiscard]] std::vector<row_place> found() const;

  /// For one part of a file: whether other parts might show a total here. `sample` has seen rows from all.
  [[nodiscard]] bool has_doubt(const total_finder& sample, index_t all_rows, bool starts_file,
                               bool ends_file) const;

 private:
  struct kept_row {
    row_place place{};
    std::vector<double> values{};
    double size = -1;
  };

  void take(const table_data& piece, index_t row, kept_row& to) const;
  void add_ordinary(const table_data& piece, index_t first, index_t end);
  bool sums_up_rows_above(bool says_summary, bool closes_table);
  void examine(bool says_summary, bool closes_table);
  void look_for_lead_total();
  void end_group();
  bool weigh_worded(const kept_row& row, const agreement& fit);
  void finish();

  int threads_;
  row_place before_{};  ///< The rows, and the numbers, that earlier pieces took.
  index_t step_ = 1;    ///< Between the columns that are compared.
  std::vector<double> units_;
  column_sums all_;    ///< Without the totals.
  column_sums group_;  ///< Since the last total or worded row.
  index_t last_total_ = -1;
  index_t last_filled_ = -1;
  kept_row row_, first_, largest_;
  kept_row lead_;  ///< The group's first row.
  column_sums below_lead_;
  std::optional<kept_row> heading_;  ///< A worded row that may sum up the group below it.

  std::vector<row_place> found_;
  index_t worded_ = 0;
  std::vector<row_place> agreeing_;  ///< Of the worded rows. They stand only if most of those agree.
  double least_chance_ = 1;
  closing_statistics closing_;
};

}  // namespace paraxis::detail
