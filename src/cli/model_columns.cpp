#include "model_columns.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <string>

#include "console.hpp"
#include "name_list.hpp"
#include "table_columns.hpp"

namespace cli {
namespace {

using paraxis::io::column_kind;
using paraxis::io::table;

/// An empty column is one whose cells are all missing.
bool holds_numbers(const table& table, index_t column) {
  return table.kind(column) == column_kind::numeric || table.kind(column) == column_kind::empty;
}

std::string numbers_in_words(const std::vector<index_t>& columns) {
  constexpr std::size_t most = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(columns.size(), most); ++i)
    text += sentence(i == 0 ? "" : ", ", columns[i] + 1);
  return columns.size() > most ? sentence(text, " and ", columns.size() - most, " more") : text;
}

/// For each name, the columns that spell it so. Failing that, those that spell it in another letter case.
std::map<std::string, std::vector<index_t>> columns_by_name(const table& table,
                                                            const table_settings& settings,
                                                            const std::vector<std::string>& names) {
  const name_list columns = name_list::of_columns(table);
  const std::vector<bool> dropped = columns.mark_all("--drop", settings.drop);
  const std::vector<bool> listed = columns.mark_all("--columns", settings.columns);
  std::map<std::string, std::vector<index_t>> found;
  for (const std::string& name : names) found.try_emplace(name);
  std::map<std::string, std::vector<index_t>> others;
  for (index_t column = 0; column < table.cols(); ++column) {
    if (dropped[column] || (!settings.columns.empty() && !listed[column])) continue;
    const std::string name = table.name(column);
    (found.contains(name) ? found[name] : others[loosely(name)]).push_back(column);
  }
  for (auto& [name, of_name] : found) {
    if (of_name.empty()) of_name.swap(others[loosely(name)]);
  }
  return found;
}

std::vector<index_t> match_by_name(const table& table, const table_settings& settings,
                                   const std::vector<std::string>& names) {
  const auto found = columns_by_name(table, settings, names);
  std::vector<std::string> absent;
  std::ranges::copy_if(names, std::back_inserter(absent),
                       [&](const auto& name) { return found.at(name).empty(); });
  if (!absent.empty())
    refuse("the table lacks ", count_of(std::ssize(absent), "column"), " of the model: ", some_of(absent));

  std::vector<index_t> columns;
  for (const std::string& name : names) {
    const std::vector<index_t>& of_name = found.at(name);
    if (of_name.size() > 1) {
      refuse("columns ", of_name[0] + 1, " and ", of_name[1] + 1, " are both named ", quote(name),
             "; leave one out by its number, with --drop");
    }
    const index_t column = columns.emplace_back(of_name.front());
    if (!holds_numbers(table, column)) {
      refuse(table.locate(0, column), " holds text, such as ", quote(table.text(0, column)),
             ", where the model takes numbers");
    }
  }
  return columns;
}

/// Names such as years or wavelengths pass for data when they are few, or out of order.
void refuse_names_as_data(const table& table, const std::vector<std::string>& names) {
  std::set<double> unseen;
  for (const std::string& name : names) {
    if (const auto number = to_number<double>(name); number && std::isfinite(*number)) unseen.insert(*number);
  }
  if (unseen.empty() || table.rows() == 0) return;
  std::size_t seen = 0;
  for (const index_t column : numeric_columns(table)) {
    const auto cell = table.numbers<double>({std::vector<index_t>{0}, std::vector{column}});
    if (!std::isnan(cell.view(0, 0))) seen += unseen.erase(cell.view(0, 0));
  }
  if (2 * seen > names.size())
    refuse("the first row could be the model's column names or data; pass --header or --no-header");
}

bool is_laid_out_as(const table& table, const table_settings& settings, const column_places& fitted) {
  if (table.cols() != fitted.width || !settings.columns.empty()) return false;
  const std::vector<bool> dropped = name_list::of_columns(table).mark_all("--drop", settings.drop);
  return std::ranges::all_of(
      fitted.columns, [&](index_t column) { return !dropped[column] && holds_numbers(table, column); });
}

}  // namespace

std::optional<std::vector<index_t>> find_model_columns(const table& table, const table_settings& settings,
                                                       const model_inputs& model) {
  if (!model.names.empty()) {
    const bool may_be_named_1_2_3 =
        settings.reading.header == true && to_number<index_t>(model.names.front());
    if (has_header(table) || may_be_named_1_2_3) return match_by_name(table, settings, model.names);
  }
  if (!settings.reading.header) refuse_names_as_data(table, model.names);
  if (!model.places || !is_laid_out_as(table, settings, *model.places)) return std::nullopt;
  print_finding(sentence("took column", model.count == 1 ? " " : "s ",
                         numbers_in_words(model.places->columns), ", as the fit did"));
  return model.places->columns;
}

void accept_by_position(const table& table, index_t columns, const model_inputs& model) {
  const char* nameless = model.names.empty() ? "the model" : "the table";
  if (columns != model.count) {
    refuse("the model takes ", count_of(model.count, "column"), ", and the table has ", columns,
           " of numbers; ", nameless, " has no names to match them by",
           columns > model.count ? ", so pick them with --columns or --drop" : "");
  }
  if (!has_header(table) && model.names.empty() && !model.places) return;
  print_finding(sentence(nameless, " has no column names, so columns go by position",
                         model.places ? sentence("; the fit took ", numbers_in_words(model.places->columns),
                                                 " of ", model.places->width)
                                      : ""));
}

}  // namespace cli
