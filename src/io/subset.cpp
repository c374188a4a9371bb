#include "paraxis/io/subset.hpp"

#include <algorithm>
#include <utility>

#include "text.hpp"

namespace paraxis::io {
namespace {

std::vector<index_t> positions_of(const std::vector<bool>& marks) {
  std::vector<index_t> positions;
  for (index_t i = 0; i < std::ssize(marks); ++i) {
    if (marks[i]) positions.push_back(i);
  }
  return positions;
}

}  // namespace

subset::subset(table whole)
    : whole_(std::move(whole)), has_row_(whole_.rows(), true), has_column_(whole_.cols()) {
  restore_variables();
}

subset& subset::drop_rows(const std::vector<index_or_name>& rows) & {
  return set_rows(find_rows(rows), false);
}

subset& subset::restore_rows(const std::vector<index_or_name>& rows) & {
  return set_rows(find_rows(rows), true);
}

subset& subset::restore_rows() & {
  has_row_.assign(has_row_.size(), true);
  return *this;
}

subset& subset::drop_rows_within(const index_or_name& variable, value_range range) & {
  return set_rows(find_rows(variable, range, true), false);
}

subset& subset::drop_rows_outside(const index_or_name& variable, value_range range) & {
  return set_rows(find_rows(variable, range, false), false);
}

subset& subset::restore_rows_within(const index_or_name& variable, value_range range) & {
  return set_rows(find_rows(variable, range, true), true);
}

subset& subset::drop_variables(const std::vector<index_or_name>& columns) & {
  for (const index_t column : find_columns(columns)) has_column_[column] = false;
  return *this;
}

subset& subset::restore_variables(const std::vector<index_or_name>& columns) & {
  for (const index_t column : find_columns(columns))
    has_column_[column] = whole_.kind(column) == column_kind::numeric;
  return *this;
}

subset& subset::restore_variables() & {
  for (index_t column = 0; column < whole_.cols(); ++column)
    has_column_[column] = whole_.kind(column) == column_kind::numeric;
  return *this;
}

std::vector<index_t> subset::rows() const {
  return positions_of(has_row_);
}

std::vector<index_t> subset::columns() const {
  return positions_of(has_column_);
}

table_names subset::names() const {
  table_names names;
  for (const index_t row : rows()) names.rows.push_back(whole_.row_name(row));
  for (const index_t column : columns()) names.variables.push_back(whole_.name(column));
  return names;
}

std::vector<double> subset::row_mask() const {
  return {has_row_.begin(), has_row_.end()};
}

selection subset::part() const {
  const bool has_all = std::find(has_row_.begin(), has_row_.end(), false) == has_row_.end();
  return {has_all ? std::nullopt : std::optional(rows()), columns()};
}

subset& subset::set_rows(const std::vector<index_t>& rows, bool is_kept) {
  for (const index_t row : rows) has_row_[row] = is_kept;
  return *this;
}

std::vector<index_t> subset::find_rows(const std::vector<index_or_name>& rows) const {
  return detail::find_picks(rows, whole_.rows(), "row", [&](index_t row) { return whole_.row_name(row); });
}

std::vector<index_t> subset::find_columns(const std::vector<index_or_name>& columns) const {
  return detail::find_picks(columns, whole_.cols(), "column",
                            [&](index_t column) { return whole_.name(column); });
}

std::vector<index_t> subset::find_rows(const index_or_name& variable, value_range range, bool within) const {
  const std::vector<index_t> columns = find_columns({variable});
  if (columns.size() > 1)
    detail::refuse("several columns are named ", detail::excerpt(whole_.name(columns[0])));
  std::vector<bool> found = whole_.rows_within(columns[0], range);
  if (!within) found.flip();
  return positions_of(found);
}

}  // namespace paraxis::io
