#include "dataset.hpp"

#include <cmath>
#include <iostream>
#include <paraxis/io/read.hpp>
#include <utility>

#include "console.hpp"
#include "missing.hpp"

namespace cli {
namespace {

template <class T>
any_matrix take_values(selection& part, missing_rule rule) {
  if (rule == missing_rule::drop) return drop_incomplete_rows<T>(part);
  return rule == missing_rule::mean ? fill_with_means<T>(part) : part.values<T>();
}

template <class View>
std::string explain(const View& values, index_t row, index_t variable) {
  if (!std::isnan(values(row, variable))) {
    return "the value is infinite; correct it, or leave it out with --drop or --drop-rows";
  }
  bool whole_row = values.cols() > 1;
  for (index_t other = 0; other < values.cols(); ++other)
    whole_row = whole_row && std::isnan(values(row, other));
  if (whole_row) return "the row has no values; pass --missing drop to leave out such rows";
  return "the value is missing; pass --missing drop to leave out such rows, or --missing mean to fill them "
         "in";
}

}  // namespace

dataset load_dataset(const table_settings& settings) {
  const paraxis::io::table table = settings.file == "-"
                                       ? paraxis::io::read_table(std::cin, settings.reading)
                                       : paraxis::io::read_table(settings.file, settings.reading);
  for (const std::string& note : table.notes()) print_note(note);

  selection part(table, settings);
  const bool single = settings.type ? *settings.type == dtype::f32 : table.single_precision();
  any_matrix values =
      single ? take_values<float>(part, settings.missing) : take_values<double>(part, settings.missing);
  auto weights = part.weights();
  return {std::move(part), std::move(values), std::move(weights)};
}

void dataset::refuse_cell(const paraxis::non_finite_value& fault) const {
  const auto explain_cell = [&](const auto& matrix) {
    return explain(matrix.view, fault.row(), fault.column());
  };
  refuse(part.locate(fault.row(), fault.column()), ": ", std::visit(explain_cell, values));
}

std::vector<std::string> dataset::describe(const std::vector<paraxis::warning>& warnings) const {
  const std::vector<std::string> names = part.variable_names();
  std::vector<std::string> messages;
  for (const paraxis::warning& warning : warnings) {
    std::vector<std::string> concerned;
    concerned.reserve(warning.columns.size());
    for (const index_t variable : warning.columns) concerned.push_back(names[variable]);
    messages.push_back(concerned.empty() ? warning.message : warning.message + ": " + some_of(concerned));
  }
  return messages;
}

}  // namespace cli
