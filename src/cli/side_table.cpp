#include "side_table.hpp"

#include <algorithm>
#include <numeric>
#include <variant>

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

std::vector<index_t> first_places(index_t count) {
  std::vector<index_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  return places;
}

/// Each variable's place among the `names` of the file's rows or columns. `remedy` ends the message on an
/// absent one.
std::vector<index_t> match_by_name(const std::vector<std::string>& names,
                                   const std::vector<std::string>& variables, const char* noun,
                                   const char* remedy) {
  // Repeated names are not ambiguous if every name is in its place.
  if (names == variables || (counts_from_0(names) && names.size() == variables.size() &&
                             !std::ranges::is_permutation(names, variables)))
    return first_places(std::ssize(names));
  std::vector<index_t> places;
  for (const std::string& variable : variables) {
    const std::vector<index_t> found = places_of(variable, names);
    if (found.empty()) {
      refuse("it has no ", noun, ' ', quote(variable), ", only ", some_of(names),
             "; use the table's names, or ", remedy);
    }
    if (found.size() > 1 || std::ranges::find(places, found.front()) != places.end())
      refuse("more than one ", noun, " is named ", quote(variable));
    places.push_back(found.front());
  }
  return places;
}

void require_one_each(index_t count, const char* noun, const selection& part, const char* layout) {
  if (count == part.variables()) return;
  refuse("it has ", count_of(count, noun), " of numbers, but the table has ",
         count_of(part.variables(), "variable"), layout);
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

std::string side_prefix(const std::string& flag, const std::string& path) {
  return sentence(flag, ' ', quote(path), ": ");
}

void read_side_table(const std::string& flag, const std::string& path, paraxis::io::read_options reading,
                     const std::function<void(const table&)>& use) {
  reading.skip_rows = 0;
  reading.row_names.reset();
  reading.transpose = false;
  reading.format.reset();
  const std::string prefix = side_prefix(flag, path);
  output_file::require_none_is(path);
  try {
    const table file = paraxis::io::read_table(path, reading);
    for (const std::string& note : with_flags(file.note_messages())) print_finding(prefix + note);
    use(file);
  } catch (const paraxis::io::read_error& fault) {
    refuse(prefix, with_flags(fault), caveat_for(fault.reason()));
  } catch (const paraxis::invalid_input& fault) {
    refuse(prefix, fault.what());
  }
}

std::vector<index_t> columns_for_variables(const table& file, const selection& part, const char* layout) {
  if (!has_header(file) || !part.has_named_variables()) {
    std::vector<index_t> columns = numeric_columns(file);
    require_one_each(std::ssize(columns), "column", part, layout);
    return columns;
  }
  // Row names without a heading go by "1", which pandas also calls a variable.
  const index_t first = file.kind(0) == column_kind::row_names && !is_named(file, 0) ? 1 : 0;
  std::vector<std::string> names;
  for (index_t column = first; column < file.cols(); ++column) names.push_back(file.name(column));
  std::vector<index_t> columns =
      match_by_name(names, part.variable_names(), "column", "remove the header to take the columns in order");
  for (index_t& column : columns) column += first;
  return columns;
}

std::vector<index_t> rows_for_variables(const table& file, const selection& part, const char* layout) {
  // The reader takes a column for row names only if none repeats, and a repeat must not go unseen.
  std::vector<std::string> names = row_names(file);
  if (names.empty() && file.kind(0) == column_kind::category) {
    for (index_t row = 0; row < file.rows(); ++row) names.emplace_back(file.text(row, 0));
  }
  if (!names.empty() && part.has_named_variables())
    return match_by_name(names, part.variable_names(), "row", "remove the names to take the rows in order");
  require_one_each(file.rows(), "row", part, layout);
  return first_places(file.rows());
}

}  // namespace cli
