#include "dataset.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "console.hpp"
#include "hints.hpp"
#include "missing.hpp"

namespace cli {
namespace {

template <class T>
any_matrix take_values(selection& part, missing_rule rule, const std::vector<double>& means) {
  if (rule == missing_rule::drop) return drop_incomplete_rows<T>(part);
  return rule == missing_rule::mean ? fill_with_means<T>(part, means) : part.values<T>();
}

dataset reported_dataset(selection part, bool single, missing_rule rule,
                         const std::vector<double>& means = {}) {
  part.report_changes();
  dataset data = real_dataset(std::move(part), single, rule, means);
  data.part.report_changes(!means.empty());
  return data;
}

dataset narrow_dataset(selection part, bool single) {
  part.report_changes();
  any_matrix no_rows = real_dataset(part.middle_rows(0, 0), single, missing_rule::refuse).values;
  auto weights = part.weights();
  dataset data{std::move(part), std::move(no_rows), std::move(weights)};
  data.narrow = data.part.floats();
  return data;
}

template <class T>
any_matrix take_complex_values(const selection& part, missing_rule rule) {
  if (rule != missing_rule::refuse) refuse("--missing ", name_of(rule), " takes real numbers only");
  return part.values<std::complex<T>>();
}

using cli::exactly;

template <class T>
std::string exactly(std::complex<T> value) {
  return exactly(value.real()) + (std::signbit(value.imag()) ? "" : "+") + exactly(value.imag()) + 'i';
}

template <class View>
std::string explain(const View& values, index_t row, index_t variable) {
  if (!std::isnan(values(row, variable))) return infinite_cell_advice;
  bool whole_row = values.cols() > 1;
  for (index_t other = 0; other < values.cols(); ++other)
    whole_row = whole_row && std::isnan(values(row, other));
  if (whole_row) return "the row has no values; pass --missing drop to leave out such rows";
  return "the value is missing; pass --missing drop to leave out such rows, or --missing mean to fill them "
         "in";
}

}  // namespace

void accept_table(const paraxis::io::table& table, const std::vector<paraxis::io::message>& notes,
                  const table_settings& settings) {
  learn_row_names(table);
  // The reader takes the name, where a number could be meant as well.
  if (settings.row_names && !settings.reading.transpose)
    std::ignore = name_list::of_columns(table).find_one("--row-names", *settings.row_names);
  for (const std::string& note : with_flags(notes)) print_finding(note);
  if (table.is_complex() && settings.expected != contents::real_or_complex_matrix)
    refuse("the array holds complex numbers, which only the svd and eigh commands take");
}

bool reads_as_single(const paraxis::io::table& table, const table_settings& settings) {
  if (settings.type) return *settings.type == dtype::f32;
  return table.single_precision() || (settings.reads_narrow && table.is_narrow());
}

dataset real_dataset(selection part, bool single, missing_rule rule, const std::vector<double>& means) {
  any_matrix values = single ? take_values<float>(part, rule, means) : take_values<double>(part, rule, means);
  auto weights = part.weights();
  dataset data{std::move(part), std::move(values), std::move(weights)};
  data.is_filled = data.part.changes().filled_cells > 0;
  return data;
}

dataset make_dataset(const paraxis::io::table& table, const table_settings& settings) {
  accept_table(table, table.note_messages(), settings);
  selection part(table, settings);
  const bool single = reads_as_single(table, settings);
  if (table.is_complex()) {
    part.report_changes();
    any_matrix values = single ? take_complex_values<float>(part, settings.missing)
                               : take_complex_values<double>(part, settings.missing);
    return {std::move(part), std::move(values), std::nullopt};
  }
  // A model is applied to a few rows at a time, so it can widen them to doubles too.
  if (settings.reads_narrow && table.is_narrow() && settings.missing == missing_rule::refuse &&
      (single || settings.model))
    return narrow_dataset(std::move(part), single);
  return reported_dataset(std::move(part), single, settings.missing,
                          settings.model.value_or(model_inputs()).means);
}

void dataset::widen() {
  if (std::exchange(narrow, std::nullopt))
    values = real_dataset(part, is_single(values), missing_rule::refuse).values;
}

dataset dataset::with_gaps() const {
  if (!is_filled) return *this;
  dataset unfilled = real_dataset(part, is_single(values), missing_rule::refuse);
  unfilled.has_gaps = true;
  return unfilled;
}

dataset dataset::without_rows(const std::string& flag, const std::vector<index_t>& rows,
                              missing_rule rule) const {
  selection rest = part;
  rest.remove_rows(flag, [&](index_t row) { return std::ranges::binary_search(rows, row); });
  return reported_dataset(std::move(rest), is_single(values), rule);
}

void dataset::refuse_cell(const paraxis::non_finite_value& fault) const {
  if (narrow)
    refuse(part.locate(fault.row(), fault.column()), ": ", explain(*narrow, fault.row(), fault.column()));
  const auto explain_cell = [&](const auto& matrix) {
    return explain(matrix.view, fault.row(), fault.column());
  };
  refuse(part.locate(fault.row(), fault.column()), ": ",
         is_complex(values) ? "the value is NaN or infinite" : visit_real(explain_cell, values));
}

void dataset::refuse_asymmetry(const paraxis::asymmetric_matrix& fault) const {
  const auto entry = [&](index_t row, index_t variable) {
    return sentence(
        part.locate(row, variable), " holds ",
        std::visit([&](const auto& matrix) { return exactly(matrix.view(row, variable)); }, values));
  };
  refuse(
      "the matrix is not ", is_complex(values) ? "Hermitian (conjugate-symmetric)" : "symmetric", ": ",
      entry(fault.row(), fault.column()),
      fault.row() == fault.column() ? ", which is not real" : ", but " + entry(fault.column(), fault.row()));
}

void dataset::print_warnings(const std::vector<paraxis::warning>& warnings) const {
  const std::vector<std::string> names = part.variable_names();
  for (const paraxis::warning& warning : warnings) {
    std::vector<std::string> concerned;
    concerned.reserve(warning.columns.size());
    for (const index_t variable : warning.columns) concerned.push_back(names[variable]);
    print_warning(concerned.empty() ? warning.message : warning.message + ": " + some_of(concerned));
  }
}

}  // namespace cli
