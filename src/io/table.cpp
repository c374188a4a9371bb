#include "paraxis/io/table.hpp"

#include <type_traits>
#include <utility>

#include "byte_input.hpp"
#include "cell_picker.hpp"

namespace paraxis::io {

using detail::at;
using detail::cell_picker;
using detail::check_index;
using detail::describe_column;
using detail::has_two_parts;
using detail::part_of;
using detail::refuse;
using detail::table_data;

namespace {

/// Whether a question holds of the type that the table's numbers are stored in.
template <class Question>
bool stores(const table_data& data, Question question) {
  return std::visit([&]<template <class> class Matrix, class T>(const Matrix<T>&) { return question(T{}); },
                    data.values);
}

template <class T>
auto real_part_at(const shared_matrix<T>& values, index_t row, index_t slot) {
  return std::real(detail::converted<detail::widened_type<T>>(values.view(row, slot)));
}

template <class T>
T real_part_at(const shared_sparse<T>& values, index_t row, index_t slot) {
  return values(row, slot);
}

}  // namespace

table::table(std::shared_ptr<const table_data> data)
    : data_(std::move(data)),
      note_texts_(std::make_shared<const std::vector<std::string>>(detail::texts_of(data_->notes))) {}

template <class T>
table make_table(shared_matrix<T> values, const table_names& names) {
  const index_t cols = values.view.cols();
  detail::require_names(names, values.view.rows(), cols);
  table_data data{std::move(values)};
  for (index_t col = 0; col < cols; ++col)
    data.columns.push_back({names.variables.empty() ? "" : names.variables[col], column_kind::numeric, col});
  if (!names.rows.empty()) {
    data.names_column = cols;
    detail::string_list& text =
        data.columns.emplace_back(detail::table_column{"", column_kind::row_names}).text;
    for (const std::string& name : names.rows) text.push_back(name);
  }
  return table(std::make_shared<const table_data>(std::move(data)));
}

template table make_table(shared_matrix<float>, const table_names&);
template table make_table(shared_matrix<double>, const table_names&);

index_t table::rows() const {
  return std::visit([](const auto& values) { return values.view.rows(); }, data_->values);
}

index_t table::cols() const {
  if (!data_->columns.empty()) return std::ssize(data_->columns);
  return std::visit([](const auto& values) { return values.view.cols(); }, data_->values);
}

index_t table::first_row() const {
  return data_->origin.row();
}

std::string table::name(index_t column) const {
  check_index(column, cols(), "column");
  if (data_->columns.empty() || at(data_->columns, column).name.empty()) return std::to_string(column + 1);
  return at(data_->columns, column).name;
}

index_t table::row_number(index_t row) const {
  check_index(row, rows(), "row");
  return data_->numbers.empty() ? first_row() + row + 1 : data_->origin.number(data_->numbers[row]);
}

std::string table::row_name(index_t row) const {
  check_index(row, rows(), "row");
  const std::optional<index_t> column = data_->names_column;
  return column ? std::string(text(row, *column)) : std::to_string(row_number(row));
}

std::vector<bool> table::rows_within(index_t column, value_range range) const {
  detail::validate(range);
  if (kind(column) != column_kind::numeric || is_complex())
    refuse(describe_column(*data_, column), " does not hold real numbers");
  const index_t slot = data_->columns.empty() ? column : at(data_->columns, column).slot;
  std::vector<bool> within(rows());
  const auto test = [&](const auto& values) {
    for (index_t row = 0; row < values.view.rows(); ++row)
      within[row] = range.holds(real_part_at(values, row, slot));
  };
  std::visit(test, data_->values);
  return within;
}

column_kind table::kind(index_t column) const {
  check_index(column, cols(), "column");
  return data_->columns.empty() ? column_kind::numeric : at(data_->columns, column).kind;
}

std::string_view table::text(index_t row, index_t column) const& {
  check_index(row, rows(), "row");
  if (kind(column) == column_kind::numeric) refuse(describe_column(*data_, column), " is not text");
  return at(data_->columns, column).text[static_cast<std::size_t>(row)];
}

bool table::is_missing_text(index_t row, index_t column) const {
  const std::string_view cell = text(row, column);
  if (kind(column) == column_kind::empty) return true;
  if (cell == "NA" && at(data_->columns, column).has_capital_codes) return false;
  return data_->is_declared ? cell.empty() : detail::is_missing_label(cell);
}

template <class T>
shared_matrix<T> table::numbers(const selection& part) const {
  const shared_matrix<T> picked = cell_picker(*this, *data_, part).pick<T>();
  return {picked.view.sharing(picked.owner), picked.owner};
}

template shared_matrix<float> table::numbers(const selection&) const;
template shared_matrix<double> table::numbers(const selection&) const;
template shared_matrix<std::complex<float>> table::numbers(const selection&) const;
template shared_matrix<std::complex<double>> table::numbers(const selection&) const;

template <class T>
shared_sparse<T> table::sparse_numbers(const selection& part) const {
  return cell_picker(*this, *data_, part).pick_sparse<T>();
}

template shared_sparse<float> table::sparse_numbers(const selection&) const;
template shared_sparse<double> table::sparse_numbers(const selection&) const;

bool table::is_sparse() const {
  return std::holds_alternative<shared_sparse<float>>(data_->values) ||
         std::holds_alternative<shared_sparse<double>>(data_->values);
}

widening_view table::floats(const selection& part) const {
  return cell_picker(*this, *data_, part).pick_floats();
}

bool table::is_narrow() const {
  return stores(*data_, []<class T>(T) { return detail::narrow_scalar<T>; });
}

bool table::single_precision() const {
  return stores(*data_,
                []<class T>(T) { return std::is_same_v<part_of<T>, float> && !std::is_integral_v<T>; });
}

bool table::is_complex() const {
  return stores(*data_, []<class T>(T) { return has_two_parts<T>; });
}

bool table::is_mapped() const {
  return data_->mapped_file != nullptr;
}

void table::require_unchanged() const {
  if (is_mapped()) data_->mapped_file->require_unchanged();
}

std::string table::locate(index_t row, index_t column) const {
  check_index(row, rows(), "row");
  check_index(column, cols(), "column");
  return detail::describe_row(*data_, row) + ", " + describe_column(*data_, column);
}

const std::vector<std::string>& table::notes() const& {
  return *note_texts_;
}

std::vector<message> table::note_messages() const {
  return data_->notes;
}

}  // namespace paraxis::io
