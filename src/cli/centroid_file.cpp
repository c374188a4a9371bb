#include "centroid_file.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <variant>
#include <vector>

#include "console.hpp"
#include "hints.hpp"
#include "output_file.hpp"
#include "table_columns.hpp"

namespace cli {
namespace {

using paraxis::io::column_kind;
using paraxis::io::table;

/// pandas heads the columns of a bare array 0, 1, 2, ..., which says nothing of what they hold.
bool counts_from_0(const std::vector<std::string>& names) {
  index_t count = 0;
  return std::ranges::all_of(names, [&](const std::string& name) { return name == std::to_string(count++); });
}

/// The places of `name` among `names`: as it is spelled, or failing that in any letter case.
std::vector<index_t> places_of(const std::string& name, const std::vector<std::string>& names) {
  std::vector<index_t> exact;
  std::vector<index_t> in_any_case;
  for (index_t place = 0; place < std::ssize(names); ++place) {
    if (names[place] == name) exact.push_back(place);
    if (loosely(names[place]) == loosely(name)) in_any_case.push_back(place);
  }
  return exact.empty() ? in_any_case : exact;
}

std::vector<index_t> match_by_name(const table& file, const std::vector<std::string>& variables) {
  // Row names without a heading go by "1", which pandas also calls a variable.
  const index_t first = file.kind(0) == column_kind::row_names && !is_named(file, 0) ? 1 : 0;
  std::vector<std::string> names;
  for (index_t column = first; column < file.cols(); ++column) names.push_back(file.name(column));
  // Repeated names are not ambiguous if every name is in its place.
  if (names == variables || (counts_from_0(names) && names.size() == variables.size() &&
                             !std::ranges::is_permutation(names, variables))) {
    std::vector<index_t> all(names.size());
    std::iota(all.begin(), all.end(), first);
    return all;
  }
  std::vector<index_t> columns;
  for (const std::string& variable : variables) {
    const std::vector<index_t> found = places_of(variable, names);
    if (found.empty()) {
      refuse("it has no column ", quote(variable), ", only ", some_of(names),
             "; use the table's names, or remove the header to take the columns in order");
    }
    const index_t column = first + found.front();
    if (found.size() > 1 || std::ranges::find(columns, column) != columns.end())
      refuse("more than one column is named ", quote(variable));
    columns.push_back(column);
  }
  return columns;
}

std::vector<index_t> match_by_place(const table& file, index_t variables) {
  std::vector<index_t> columns = numeric_columns(file);
  if (std::ssize(columns) != variables) {
    refuse("it has ", count_of(std::ssize(columns), "column"), " of numbers, but the table has ",
           count_of(variables, "variable"), "; each row is one centroid");
  }
  return columns;
}

template <class T>
any_matrix finite_values(const table& file, const std::vector<index_t>& columns) {
  shared_matrix<T> values = file.numbers<T>({.columns = columns});
  for (index_t row = 0; row < file.rows(); ++row) {
    for (index_t variable = 0; variable < std::ssize(columns); ++variable) {
      if (std::isfinite(values.view(row, variable))) continue;
      refuse(file.locate(row, columns[variable]), ": the value is missing or infinite");
    }
  }
  return values;
}

/// The reader's advice may name flags that do not apply to this file.
const char* caveat_for(const paraxis::io::message& reason) {
  using paraxis::io::hint_kind;
  const auto skips_or_drops = [](const auto& part) {
    const auto* advice = std::get_if<paraxis::io::hint>(&part);
    return advice != nullptr &&
           (advice->kind == hint_kind::skip_rows || advice->kind == hint_kind::drop_rows ||
            advice->kind == hint_kind::drop_columns);
  };
  return std::ranges::any_of(reason.parts, skips_or_drops)
             ? " (the flags that skip and drop apply to the table alone, so edit this file instead)"
             : "";
}

}  // namespace

centroid_file read_centroids(const std::string& path, paraxis::io::read_options reading,
                             const dataset& data) {
  reading.skip_rows = 0;
  reading.row_names.reset();
  reading.transpose = false;
  reading.format.reset();
  const std::string prefix = "--init " + quote(path) + ": ";
  output_file::require_none_is(path);
  try {
    const table file = paraxis::io::read_table(path, reading);
    for (const std::string& note : with_flags(file.note_messages())) print_finding(prefix + note);
    if (reading.header.value_or(false) && has_header(file))
      print_note(prefix + "--header applies to this file too, so its first row is not a centroid");
    const std::vector<index_t> columns = has_header(file) && data.part.has_named_variables()
                                             ? match_by_name(file, data.part.variable_names())
                                             : match_by_place(file, data.part.variables());
    centroid_file centroids{is_single(data.values) ? finite_values<float>(file, columns)
                                                   : finite_values<double>(file, columns)};
    for (index_t row = 0; row < file.rows(); ++row)
      centroids.places.push_back(prefix + file.locate(row, columns.front()));
    return centroids;
  } catch (const paraxis::io::read_error& fault) {
    refuse(prefix, with_flags(fault), caveat_for(fault.reason()));
  } catch (const paraxis::invalid_input& fault) {
    refuse(prefix, fault.what());
  }
}

}  // namespace cli
