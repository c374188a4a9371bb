#include "column_weights.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "side_table.hpp"
#include "table_columns.hpp"

namespace cli {
namespace {

using weighted_list = column_weight_settings::weighted_list;

constexpr const char* weights_flag = "--column-weights";

void require_weight(double weight, const std::string& place) {
  if (std::isnan(weight)) refuse(place, ": the weight is missing");
  if (weight <= 0 || std::isinf(weight))
    refuse(place, ": a weight is finite and above 0, not ", weight,
           weight == 0 ? "; --drop leaves out a column" : "");
}

/// A list ends at an `=` that a number follows, so names may hold commas and `=` too.
std::vector<weighted_list> parse_weights(std::string_view text) {
  constexpr std::size_t none = std::string_view::npos;
  std::vector<weighted_list> lists;
  std::size_t start = 0;
  for (std::size_t equals = text.find('='); equals != none; equals = text.find('=', equals + 1)) {
    const std::size_t end = std::min(text.find(',', equals), text.size());
    const auto weight = to_number<double>(without_padding(text.substr(equals + 1, end - equals - 1)));
    if (!weight) continue;
    lists.push_back({std::string(without_padding(text.substr(start, equals - start))), *weight});
    require_weight(*weight, sentence(weights_flag, ' ', quote(lists.back().columns)));
    start = end + 1;
  }
  if (start <= text.size())
    refuse(weights_flag, " takes LIST=WEIGHT, such as mass=2,3-5=0.5, or a file that exists, not ",
           quote(text));
  return lists;
}

/// A range may run over columns that are not variables; one that is singled out may not be such.
std::vector<double> listed_weights(const std::vector<weighted_list>& lists, const selection& part) {
  const paraxis::io::table& table = part.table();
  const name_list columns = name_list::of_columns(table);
  std::vector<index_t> variable_in(table.cols(), -1);
  for (index_t variable = 0; variable < part.variables(); ++variable)
    variable_in[part.variable_columns()[variable]] = variable;

  std::vector<double> weights(part.variables(), 0);
  for (const weighted_list& list : lists) {
    for (const auto [column, in_range] : columns.find_all(weights_flag, {list.columns})) {
      const index_t variable = variable_in[column];
      if (variable < 0 && in_range) continue;
      if (variable < 0)
        refuse(weights_flag, ": column ", quote(table.name(column)), " is not among the variables in use");
      if (weights[variable] > 0)
        refuse(weights_flag, " gives column ", quote(table.name(column)), " two weights");
      weights[variable] = list.weight;
    }
  }
  std::ranges::replace(weights, 0.0, 1.0);
  return weights;
}

std::vector<double> weights_in(const paraxis::io::table& file, const selection& part) {
  constexpr const char* layout = "; give each variable one weight, in one row or one column";
  std::vector<double> weights;
  const auto take = [&](const std::vector<index_t>& rows, const std::vector<index_t>& columns) {
    const auto values = file.numbers<double>({rows, columns});
    for (index_t row = 0; row < std::ssize(rows); ++row) {
      for (index_t col = 0; col < std::ssize(columns); ++col) {
        weights.push_back(values.view(row, col));
        require_weight(weights.back(), file.locate(rows[row], columns[col]));
      }
    }
  };
  const std::vector<index_t> numeric = numeric_columns(file);
  if (numeric.size() == 1 && (file.rows() > 1 || file.kind(0) != paraxis::io::column_kind::numeric)) {
    take(rows_for_variables(file, part, layout), numeric);
  } else if (file.rows() == 1) {
    take({0}, columns_for_variables(file, part, layout));
  } else {
    refuse("it has ", count_of(file.rows(), "row"), " and ", count_of(std::ssize(numeric), "column"),
           " of numbers", layout);
  }
  return weights;
}

}  // namespace

std::vector<double> column_weight_settings::weights_for(const selection& part,
                                                        const paraxis::io::read_options& reading) const {
  if (!file) return lists.empty() ? std::vector<double>() : listed_weights(lists, part);
  paraxis::io::read_options own = reading;
  own.keep_totals = true;  // A weight may well be the sum of the others.
  std::vector<double> weights;
  read_side_table(weights_flag, *file, own,
                  [&](const paraxis::io::table& table) { weights = weights_in(table, part); });
  return weights;
}

flag column_weights_flag(column_weight_settings& settings) {
  const auto apply = [&settings](const std::string& text) {
    std::error_code absent;
    const bool is_file = std::filesystem::exists(text, absent);
    if (settings.file || (is_file && !settings.lists.empty()))
      refuse(weights_flag, " takes either lists or one file");
    if (is_file) {
      settings.file = text;
    } else {
      for (const weighted_list& list : parse_weights(text)) settings.lists.push_back(list);
    }
  };
  return {weights_flag, "LIST=W,...|FILE",
          "Count these variables' variances W times (default 1); may be repeated", apply, true};
}

}  // namespace cli
