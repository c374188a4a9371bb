#pragma once

#include <optional>
#include <set>
#include <vector>

#include "column_sums.hpp"
#include "summary_labels.hpp"

namespace paraxis::detail {

/// Finds the rows that sum or average others: the group above or below, or all. Without a word such as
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
  void add_unexamined(const table_data& piece, index_t first, index_t end);
  void follow_statistics(const worded_row& label, row_place place);
  void examine(bool says_summary, bool closes_table);
  [[nodiscard]] bool sums_up(const kept_row& row, const column_sums& others, bool closes_table) const;
  void examine_worded();
  bool weigh_worded(const kept_row& row, const agreement& fit);
  void add_observation();
  void end_group(bool had_total);
  void finish();
  [[nodiscard]] bool ends_in_statistics() const;

  int threads_;
  row_place before_{};  ///< The rows, and the numbers, that earlier pieces took.
  column_sums all_;     ///< Without the totals.
  column_sums group_;   ///< Since the last total or worded row.
  index_t last_total_ = -1;
  index_t last_filled_ = -1;
  kept_row row_, first_, largest_;
  kept_row lead_;                    ///< The group's first row.
  std::optional<kept_row> heading_;  ///< A worded row that may sum up the group below it.

  std::vector<row_place> found_;
  index_t worded_ = 0;
  std::vector<row_place> agreeing_;  ///< Of the worded rows. They stand only if most of those agree.
  double least_chance_ = 1;
  std::set<std::pair<index_t, int>> statistics_;  ///< That each column has named.
  std::vector<row_place> run_;                    ///< The latest adjacent rows that each named a new one.
  int run_weight_ = 0;
};

}  // namespace paraxis::detail
