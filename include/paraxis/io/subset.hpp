#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <utility>
#include <vector>

#include "paraxis/core/names.hpp"
#include "paraxis/core/value_range.hpp"
#include "paraxis/io/table.hpp"

namespace paraxis::io {

/// A table less some rows and variables, which can be brought back. It holds a bit for each, and shares the
/// table's contents. Positions are always the whole table's. A call that throws changes nothing.
class subset {
 public:
  /// Starts with every row, and every numeric column as a variable.
  explicit subset(table whole);

  /// Leaves rows out, by name or position. Throws `invalid_input` for one that the table lacks.
  subset& drop_rows(const std::vector<index_or_name>& rows) &;
  /// Leaves out the rows in which the variable lies in the range.
  subset& drop_rows_within(const index_or_name& variable, value_range range) &;
  /// Also those in which the variable is missing.
  subset& drop_rows_outside(const index_or_name& variable, value_range range) &;
  /// Leaves columns out, by name or position.
  subset& drop_variables(const std::vector<index_or_name>& columns) &;

  /// Brings these rows back.
  subset& restore_rows(const std::vector<index_or_name>& rows) &;
  /// Brings back the rows in which the variable lies in the range.
  subset& restore_rows_within(const index_or_name& variable, value_range range) &;
  /// Brings every row back.
  subset& restore_rows() &;
  /// Brings these columns back or, without an argument, every numeric one.
  subset& restore_variables(const std::vector<index_or_name>& columns) &;
  subset& restore_variables() &;

  /// The table, with nothing left out.
  [[nodiscard]] const table& whole() const& { return whole_; }

  // A temporary gives values, which outlive it.
  subset drop_rows(const std::vector<index_or_name>& rows) && { return std::move(drop_rows(rows)); }
  subset drop_rows_within(const index_or_name& variable, value_range range) && {
    return std::move(drop_rows_within(variable, range));
  }
  subset drop_rows_outside(const index_or_name& variable, value_range range) && {
    return std::move(drop_rows_outside(variable, range));
  }
  subset drop_variables(const std::vector<index_or_name>& columns) && {
    return std::move(drop_variables(columns));
  }
  subset restore_rows(const std::vector<index_or_name>& rows) && { return std::move(restore_rows(rows)); }
  subset restore_rows_within(const index_or_name& variable, value_range range) && {
    return std::move(restore_rows_within(variable, range));
  }
  subset restore_rows() && { return std::move(restore_rows()); }
  subset restore_variables(const std::vector<index_or_name>& columns) && {
    return std::move(restore_variables(columns));
  }
  subset restore_variables() && { return std::move(restore_variables()); }
  [[nodiscard]] table whole() const&& { return whole_; }

  /// The rows that are left, ascending.
  [[nodiscard]] std::vector<index_t> rows() const;
  /// The variables that are left, ascending.
  [[nodiscard]] std::vector<index_t> columns() const;
  /// The names of the rows and variables that are left.
  [[nodiscard]] table_names names() const;

  /// What is left as one matrix, which is a copy unless that is all rows of some adjacent columns.
  template <class T>
  [[nodiscard]] shared_matrix<T> numbers() const {
    return whole_.numbers<T>(part());
  }

  /// 1 for each row that is left, and 0 for the others. As the weights of a fit to the whole table's rows, it
  /// spares that copy.
  [[nodiscard]] std::vector<double> row_mask() const;

 private:
  [[nodiscard]] selection part() const;
  subset& set_rows(const std::vector<index_t>& rows, bool is_kept);
  [[nodiscard]] std::vector<index_t> find_rows(const std::vector<index_or_name>& rows) const;
  [[nodiscard]] std::vector<index_t> find_rows(const index_or_name& variable, value_range range,
                                               bool within) const;
  [[nodiscard]] std::vector<index_t> find_columns(const std::vector<index_or_name>& columns) const;

  table whole_;
  std::vector<bool> has_row_;
  std::vector<bool> has_column_;
};

}  // namespace paraxis::io

PARAXIS_END_HEADER
