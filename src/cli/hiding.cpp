#include "hiding.hpp"

#include <algorithm>

#include "console.hpp"
#include "name_list.hpp"

namespace cli {
namespace {

/// A pick that is not drawn anyway needs no hiding.
std::vector<paraxis::index_or_name> positions_of(const std::vector<bool>& is_picked,
                                                 const std::vector<index_t>& drawn) {
  std::vector<paraxis::index_or_name> positions;
  for (index_t i = 0; i < std::ssize(drawn); ++i) {
    if (is_picked[drawn[i]]) positions.emplace_back(i);
  }
  return positions;
}

std::vector<index_t> joined(std::vector<index_t> first, const std::vector<index_t>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<paraxis::index_or_name> hidden_rows(const selection& part, const picture_settings& settings) {
  if (settings.hide_rows.empty() && settings.hide_ranges.empty()) return {};
  const paraxis::io::table& table = part.table();
  std::vector<bool> is_hidden = mark_rows(table, "--hide-rows", settings.hide_rows);
  for (const auto& [column, range] : settings.hide_ranges) {
    const std::vector<bool> within = table.rows_within(part.find_numeric("--hide-range", column), range);
    std::transform(within.begin(), within.end(), is_hidden.begin(), is_hidden.begin(), std::logical_or());
  }
  return positions_of(is_hidden, joined(part.table_rows(), part.supplementary_rows()));
}

}  // namespace

std::vector<paraxis::index_or_name> hidden_variables(const selection& part, const picture_settings& settings,
                                                     const std::vector<index_t>& columns) {
  return positions_of(name_list::of_columns(part.table()).mark_all("--hide", settings.hide), columns);
}

paraxis::plot::plane_options plane_options_of(const selection& part, const picture_settings& settings) {
  const std::vector<index_t> columns = joined(part.variable_columns(), part.supplementary_columns());
  if (!hidden_variables(part, settings, part.category_columns()).empty())
    print_note("--hide takes away arrows, not categories; leave those out with --drop");
  return {.axes = settings.axes.value_or(std::array<index_t, 2>{0, 1}),
          .hidden_rows = {.points = hidden_rows(part, settings), .top = settings.top_rows},
          .hidden_variables = {.points = hidden_variables(part, settings, columns), .top = settings.top},
          .named_rows = settings.named_rows};
}

}  // namespace cli
