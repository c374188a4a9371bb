#pragma once

#include <functional>
#include <optional>
#include <paraxis/io/table.hpp>
#include <string>
#include <utility>
#include <vector>

#include "name_list.hpp"
#include "row_changes.hpp"
#include "table_flags.hpp"

namespace cli {

/// The rows and variables that the flags pick from a table. `row` and `variable` count within the selection.
class selection {
 public:
  /// Prints a note on each kind of column that it leaves out unasked.
  selection(paraxis::io::table table, const table_settings& settings);

  /// For a table in pieces: the columns that its first rows show, with no rows.
  static selection of_columns(paraxis::io::table head, const table_settings& settings);
  /// The same columns in a piece. `dropped` counts the file's rows.
  [[nodiscard]] selection in_piece(paraxis::io::table piece, const table_settings& settings,
                                   const std::vector<index_range>& dropped) const;

  [[nodiscard]] index_t rows() const { return rows_ ? std::ssize(*rows_) : table_.rows(); }
  [[nodiscard]] index_t variables() const { return std::ssize(variables_); }
  [[nodiscard]] std::vector<std::string> variable_names() const;
  /// False if the variables go only by their numbers in the file.
  [[nodiscard]] bool has_named_variables() const;

  /// The table's row names. Without any, the rows' numbers if some were left out or skipped, and otherwise
  /// nothing.
  [[nodiscard]] std::vector<std::string> row_labels() const;

  /// The variables' names, or nothing if those are just the numbers from 1.
  [[nodiscard]] std::vector<std::string> variable_labels() const;

  [[nodiscard]] paraxis::table_names names() const { return {row_labels(), variable_names()}; }

  /// What a person calls these rows: their numbers from 1 in the table, and their names or else those
  /// numbers.
  [[nodiscard]] std::vector<index_t> numbers_of(std::vector<index_t> rows) const;
  [[nodiscard]] std::vector<std::string> names_of(const std::vector<index_t>& rows) const;
  [[nodiscard]] std::vector<std::string> all_names() const;

  /// These count within the table.
  [[nodiscard]] const paraxis::io::table& table() const { return table_; }
  [[nodiscard]] std::vector<index_t> table_rows() const;
  [[nodiscard]] const std::vector<index_t>& supplementary_rows() const { return supplementary_rows_; }
  [[nodiscard]] const std::vector<index_t>& variable_columns() const { return variables_; }
  [[nodiscard]] const std::vector<index_t>& supplementary_columns() const { return supplementary_columns_; }
  [[nodiscard]] const std::vector<index_t>& category_columns() const { return category_columns_; }
  [[nodiscard]] index_t find_numeric(const std::string& flag, const std::string& item) const;
  /// Whether the column is a variable, or would be if it were numeric.
  [[nodiscard]] bool would_use_numbers_in(index_t column) const;

  /// Where a person finds the cell in the file.
  [[nodiscard]] std::string locate(index_t row, index_t variable) const;

  /// In float or double, real or complex.
  template <class T>
  [[nodiscard]] paraxis::io::shared_matrix<T> values() const;

  /// As they are stored, if the table is narrow.
  [[nodiscard]] paraxis::widening_view floats() const { return table_.floats({rows_, variables_}); }

  /// Whether the table is sparse, and has numbers for every variable.
  [[nodiscard]] bool is_sparse() const;

  /// In float or double.
  template <class T>
  [[nodiscard]] paraxis::io::shared_sparse<T> sparse_values() const {
    return table_.sparse_numbers<T>({rows_, variables_});
  }

  /// The variables alone, in a run of the rows.
  [[nodiscard]] selection middle_rows(index_t first, index_t count) const;

  /// Checked: each is finite and 0 or more.
  [[nodiscard]] std::optional<paraxis::io::shared_matrix<double>> weights() const;

  /// The column of `--target`, in float or double. Checked: each value is finite.
  template <class T>
  [[nodiscard]] paraxis::io::shared_matrix<T> target() const;
  [[nodiscard]] std::string target_name() const { return table_.name(target_column_.value_or(0)); }

  /// The rows' classes under `--truth`, numbered from 0 as they first appear. Empty without the flag.
  [[nodiscard]] std::vector<int> classes() const;
  /// The same as text, which holds across pieces.
  [[nodiscard]] std::vector<std::string> class_names() const;
  [[nodiscard]] std::string truth_name() const { return table_.name(truth_column_.value_or(0)); }

  /// Returns how many rows went. A `reason` makes that worth a note.
  index_t remove_rows(const std::string& flag, const std::function<bool(index_t row)>& unwanted,
                      const std::string& reason = "");

  /// What has been done to the rows since the last report.
  [[nodiscard]] const row_changes& changes() const { return changes_; }
  [[nodiscard]] row_changes& changes() { return changes_; }
  /// Prints notes on that, and refuses a flag that left no rows.
  void report_changes(bool has_model = false) { std::exchange(changes_, {}).report(rows(), has_model); }

 private:
  explicit selection(paraxis::io::table table) : table_(std::move(table)) {}

  [[nodiscard]] index_t table_row(index_t row) const { return rows_ ? (*rows_)[row] : row; }
  [[nodiscard]] paraxis::io::shared_matrix<double> column_values(index_t column) const;
  [[nodiscard]] bool has_empty_variable() const;

  void choose_columns(const table_settings& settings);
  void choose_variables(const table_settings& settings);
  void choose_supplements(const table_settings& settings, std::vector<bool>& settled);
  void choose_rows(const table_settings& settings, const std::vector<index_range>& dropped);
  void require_complete(const std::string& flag, index_t column, missing_rule rule);

  paraxis::io::table table_;
  std::optional<std::vector<index_t>> rows_;  ///< Unset for all of them, which lets an array stay in place.
  std::vector<index_t> variables_;
  std::vector<index_t> passed_over_;  ///< Only because they are not numeric.
  std::vector<index_t> supplementary_rows_;
  std::vector<index_t> supplementary_columns_;
  std::vector<index_t> category_columns_;
  std::optional<index_t> weight_column_;
  std::optional<index_t> target_column_;
  std::optional<index_t> truth_column_;
  row_changes changes_;
};

}  // namespace cli
