#include "selection.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <utility>

#include "console.hpp"
#include "model_columns.hpp"
#include "table_columns.hpp"

namespace cli {
namespace {

using paraxis::io::column_kind;
using paraxis::io::table;

std::vector<std::string> column_names(const table& table, const std::vector<index_t>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const index_t column : columns) names.push_back(table.name(column));
  return names;
}

void require_numeric(const table& table, const std::string& flag, index_t column) {
  const column_kind kind = table.kind(column);
  if (kind == column_kind::numeric) return;
  if (kind == column_kind::empty) refuse(flag, ": column ", quote(table.name(column)), " is empty");
  refuse(flag, ": column ", quote(table.name(column)), " holds ",
         kind == column_kind::row_names ? "the row names" : "text", ", such as ",
         quote(table.text(0, column)));
}

void note_left_out(const table& table, const std::vector<index_t>& columns) {
  const column_kind kind = table.kind(columns.front());
  const std::vector<std::string> names = column_names(table, columns);
  if (kind == column_kind::row_names) {
    const bool unnamed = names.front() == std::to_string(columns.front() + 1);
    const bool could_be_variable = to_number<double>(table.text(0, columns.front())).has_value();
    (could_be_variable ? print_finding : print_note)(
        sentence("column ", unnamed ? names.front() : quote(names.front()), " names the rows"));
  } else {
    print_finding(sentence(
        "left out ", count_of(std::ssize(names), kind == column_kind::empty ? "empty column" : "text column"),
        ": ", some_of(names)));
  }
}

/// Such as "[1", "1/3" or "2+1i".
bool is_written_entry(std::string_view cell) {
  constexpr std::size_t none = std::string_view::npos;
  return cell.find_first_of("0123456789") != none &&
         cell.find_first_not_of("0123456789.+-eE /ij()[]{};") == none &&
         (cell.find_first_of("()[]{};") != none || cell.ends_with('i') || cell.ends_with('j') ||
          std::count(cell.begin(), cell.end(), '/') == 1);
}

/// Leaving out labels or a spreadsheet's blank column is harmless. Leaving out entries changes the matrix.
void refuse_lost_entries(const table& table, index_t column) {
  const std::string remedy = sentence("; if the column is not part of the matrix, pass --drop ", column + 1);
  if (table.kind(column) == column_kind::empty && (table.rows() == 1 || !table.text(0, column).empty()))
    refuse(table.locate(0, column), ": the whole column is missing", remedy);
  if (table.kind(column) == column_kind::category && to_number<double>(table.text(0, column)))
    refuse(table.locate(0, column), ": the column reads as codes; name it in --columns to take its numbers",
           remedy);
  for (index_t row = 0; row < table.rows(); ++row) {
    if (!is_written_entry(table.text(row, column))) continue;
    refuse(table.locate(row, column), ": ", quote(table.text(row, column)),
           " is not a plain number; write decimals without brackets, and complex matrices as .npy", remedy);
  }
}

/// Numbers the rows' distinct keys from 0, as they first appear.
template <class KeyOf>
std::vector<int> number_distinct(index_t rows, KeyOf key_of) {
  std::map<decltype(key_of(rows)), int> seen;
  std::vector<int> numbers(rows);
  for (index_t row = 0; row < rows; ++row)
    numbers[row] = seen.try_emplace(key_of(row), static_cast<int>(seen.size())).first->second;
  return numbers;
}

}  // namespace

selection::selection(paraxis::io::table table, const table_settings& settings) : table_(std::move(table)) {
  choose_columns(settings);
  choose_rows(settings, settings.drop_rows.empty()
                            ? std::vector<index_range>()
                            : name_list::of_rows(table_).find_ranges("--drop-rows", settings.drop_rows));
}

selection selection::of_columns(paraxis::io::table head, const table_settings& settings) {
  selection part(std::move(head));
  part.choose_columns(settings);
  part.rows_.emplace();
  return part;
}

selection selection::in_piece(paraxis::io::table piece, const table_settings& settings,
                              const std::vector<index_range>& dropped) const {
  selection part = *this;
  part.table_ = std::move(piece);
  part.rows_.reset();
  part.choose_rows(settings, dropped);
  return part;
}

void selection::choose_columns(const table_settings& settings) {
  if (settings.weights) weight_column_ = find_numeric("--weights", *settings.weights);
  if (settings.target) target_column_ = find_numeric("--target", *settings.target);
  if (settings.truth) truth_column_ = name_list::of_columns(table_).find_one("--truth", *settings.truth);
  if (!settings.model) return choose_variables(settings);
  if (auto found = find_model_columns(table_, settings, *settings.model)) {
    variables_ = std::move(*found);
  } else {
    choose_variables(settings);
    accept_by_position(table_, variables(), *settings.model);
  }
}

void selection::choose_variables(const table_settings& settings) {
  const name_list columns = name_list::of_columns(table_);
  std::vector<bool> settled = columns.mark_all("--drop", settings.drop);
  if (weight_column_) settled[*weight_column_] = true;
  if (target_column_) settled[*target_column_] = true;
  if (truth_column_) settled[*truth_column_] = true;
  choose_supplements(settings, settled);

  std::vector<pick> wanted = columns.find_all("--columns", settings.columns);
  for (index_t column = 0; settings.columns.empty() && column < table_.cols(); ++column) {
    wanted.push_back({column, true});
  }
  std::map<column_kind, std::vector<index_t>> left_out;
  for (const auto [column, in_range] : wanted) {
    if (settled[column]) continue;
    settled[column] = true;
    if (!in_range) require_numeric(table_, "--columns", column);
    if (table_.kind(column) == column_kind::numeric) {
      variables_.push_back(column);
    } else {
      if (settings.expected != contents::observations) refuse_lost_entries(table_, column);
      left_out[table_.kind(column)].push_back(column);
      passed_over_.push_back(column);
    }
  }
  for (const auto& [kind, of_kind] : left_out) note_left_out(table_, of_kind);
  if (variables_.empty()) refuse("no column of numbers is left to use as a variable");
}

/// A range may run over columns that are of no use; one that is named may not be such.
void selection::choose_supplements(const table_settings& settings, std::vector<bool>& settled) {
  const auto take = [&](const std::string& flag, const std::vector<std::string>& lists,
                        std::vector<index_t>& numeric) {
    for (const auto [column, in_range] : name_list::of_columns(table_).find_all(flag, lists)) {
      const bool is_category = table_.kind(column) == column_kind::category;
      if (!is_category && !in_range) require_numeric(table_, flag, column);
      if (settled[column] || (!is_category && table_.kind(column) != column_kind::numeric)) continue;
      settled[column] = true;
      (is_category ? category_columns_ : numeric).push_back(column);
    }
  };
  take("--categories", settings.categories, category_columns_);
  take("--supplementary", settings.supplementary, supplementary_columns_);
}

index_t selection::find_numeric(const std::string& flag, const std::string& item) const {
  const index_t column = name_list::of_columns(table_).find_one(flag, item);
  require_numeric(table_, flag, column);
  return column;
}

bool selection::would_use_numbers_in(index_t column) const {
  return std::ranges::count(variables_, column) + std::ranges::count(passed_over_, column) > 0;
}

void selection::choose_rows(const table_settings& settings, const std::vector<index_range>& dropped) {
  if (!dropped.empty()) {
    const std::vector<bool> is_dropped = mark_rows(table_, dropped);
    remove_rows("--drop-rows", [&](index_t row) { return is_dropped[row]; });
  }
  for (const named_range& kept : settings.keep) {
    const index_t column = find_numeric("--keep", kept.column);
    require_complete("--keep", column, settings.missing);
    const std::vector<bool> within = table_.rows_within(column, kept.range);
    remove_rows("--keep", [&](index_t row) { return !within[table_row(row)]; });
  }
  if (!settings.supplementary_rows.empty()) {
    const std::string flag = "--supplementary-rows";
    const std::vector<bool> picked = mark_rows(table_, flag, settings.supplementary_rows);
    std::ranges::copy_if(table_rows(), std::back_inserter(supplementary_rows_),
                         [&](index_t row) { return picked[row]; });
    remove_rows(flag, [&](index_t row) { return picked[table_row(row)]; });
  }
  if (weight_column_) require_complete("--weights", *weight_column_, settings.missing);
  if (target_column_) require_complete("--target", *target_column_, settings.missing);
  if (truth_column_) require_complete("--truth", *truth_column_, settings.missing);
}

/// A mean cannot stand in for a value that is to be fitted or matched, or that decides how much its row
/// counts.
void selection::require_complete(const std::string& flag, index_t column, missing_rule rule) {
  const bool is_numeric = table_.kind(column) == column_kind::numeric;
  const auto values = is_numeric ? std::optional(column_values(column)) : std::nullopt;
  const auto lacks_value = [&](index_t row) {
    const bool missing =
        values ? std::isnan(values->view(row, 0)) : table_.is_missing_text(table_row(row), column);
    if (missing && rule != missing_rule::drop) {
      refuse(table_.locate(table_row(row), column), ": ", flag,
             " needs a value here; pass --missing drop to leave out such rows");
    }
    return missing;
  };
  remove_rows("--missing drop", lacks_value, "without a value for " + flag);
}

index_t selection::remove_rows(const std::string& flag, const std::function<bool(index_t)>& unwanted,
                               const std::string& reason) {
  std::vector<index_t> kept;
  for (index_t row = 0; row < rows(); ++row) {
    if (!unwanted(row)) kept.push_back(table_row(row));
  }
  const index_t removed = rows() - std::ssize(kept);
  if (removed > 0) rows_ = std::move(kept);
  changes_.removals.push_back({flag, reason, removed});
  return removed;
}

/// A model's variable may be missing from all of a few new rows, and the table holds no numbers for that.
bool selection::has_empty_variable() const {
  return std::ranges::any_of(variables_,
                             [&](index_t column) { return table_.kind(column) == column_kind::empty; });
}

bool selection::is_sparse() const {
  return table_.is_sparse() && !has_empty_variable();
}

template <class T>
paraxis::io::shared_matrix<T> selection::values() const {
  if (!has_empty_variable()) return table_.numbers<T>({rows_, variables_});
  const auto all =
      std::make_shared<std::vector<T>>(rows() * variables(), std::numeric_limits<float>::quiet_NaN());
  for (index_t variable = 0; variable < variables(); ++variable) {
    if (table_.kind(variables_[variable]) == column_kind::empty) continue;
    const auto column = table_.numbers<T>({rows_, std::vector{variables_[variable]}});
    for (index_t row = 0; row < rows(); ++row) (*all)[variable * rows() + row] = column.view(row, 0);
  }
  return {paraxis::host_view<const T>(all->data(), rows(), variables(), paraxis::column_major), all};
}

template paraxis::io::shared_matrix<float> selection::values() const;
template paraxis::io::shared_matrix<double> selection::values() const;
template paraxis::io::shared_matrix<std::complex<float>> selection::values() const;
template paraxis::io::shared_matrix<std::complex<double>> selection::values() const;

selection selection::middle_rows(index_t first, index_t count) const {
  selection run(table_);
  run.variables_ = variables_;
  std::vector<index_t>& rows = run.rows_.emplace(count);
  for (index_t row = 0; row < count; ++row) rows[row] = table_row(first + row);
  return run;
}

paraxis::io::shared_matrix<double> selection::column_values(index_t column) const {
  return table_.numbers<double>({rows_, std::vector{column}});
}

std::optional<paraxis::io::shared_matrix<double>> selection::weights() const {
  if (!weight_column_) return std::nullopt;
  auto weights = column_values(*weight_column_);
  for (index_t row = 0; row < rows(); ++row) {
    const double weight = weights.view(row, 0);
    if (weight < 0 || !std::isfinite(weight)) {
      refuse(table_.locate(table_row(row), *weight_column_), ": a weight is finite and 0 or more, not ",
             weight);
    }
  }
  return weights;
}

template <class T>
paraxis::io::shared_matrix<T> selection::target() const {
  const index_t column = target_column_.value_or(0);
  auto values = table_.numbers<T>({rows_, std::vector{column}});
  for (index_t row = 0; row < rows(); ++row) {
    if (std::isfinite(values.view(row, 0))) continue;
    refuse(table_.locate(table_row(row), column),
           ": the value is infinite; correct it, or leave it out with --drop-rows");
  }
  return values;
}

template paraxis::io::shared_matrix<float> selection::target() const;
template paraxis::io::shared_matrix<double> selection::target() const;

std::vector<int> selection::classes() const {
  if (!truth_column_) return {};
  const index_t column = *truth_column_;
  if (table_.kind(column) != column_kind::numeric)
    return number_distinct(rows(), [&](index_t row) { return table_.text(table_row(row), column); });
  const auto values = column_values(column);
  return number_distinct(rows(), [&](index_t row) { return values.view(row, 0); });
}

std::vector<std::string> selection::class_names() const {
  const index_t column = truth_column_.value_or(0);
  const auto values =
      table_.kind(column) == column_kind::numeric ? std::optional(column_values(column)) : std::nullopt;
  std::vector<std::string> names(rows());
  for (index_t row = 0; row < rows(); ++row)  // Adding 0 turns -0 into 0.
    names[row] = values ? exactly(values->view(row, 0) + 0.0) : table_.text(table_row(row), column);
  return names;
}

bool selection::has_named_variables() const {
  return std::any_of(variables_.begin(), variables_.end(),
                     [&](index_t column) { return is_named(table_, column); });
}

std::vector<std::string> selection::variable_labels() const {
  std::vector<std::string> names = variable_names();
  return names == numbered("", variables()) ? std::vector<std::string>() : names;
}

std::vector<std::string> selection::variable_names() const {
  return column_names(table_, variables_);
}

std::vector<std::string> selection::row_labels() const {
  return rows_ || skips_numbers(table_) ? all_names() : row_names(table_);
}

std::vector<std::string> selection::all_names() const {
  std::vector<std::string> names(rows());
  for (index_t row = 0; row < rows(); ++row) names[row] = table_.row_name(table_row(row));
  return names;
}

std::vector<index_t> selection::table_rows() const {
  std::vector<index_t> all(rows());
  for (index_t row = 0; row < rows(); ++row) all[row] = table_row(row);
  return all;
}

std::vector<index_t> selection::numbers_of(std::vector<index_t> rows) const {
  for (index_t& row : rows) row = table_.row_number(table_row(row));
  return rows;
}

std::vector<std::string> selection::names_of(const std::vector<index_t>& rows) const {
  std::vector<std::string> names(rows.size());
  std::ranges::transform(rows, names.begin(), [&](index_t row) { return table_.row_name(table_row(row)); });
  return names;
}

std::string selection::locate(index_t row, index_t variable) const {
  return table_.locate(table_row(row), variables_[variable]);
}

}  // namespace cli
