#include "name_list.hpp"

#include <algorithm>
#include <cstddef>

#include "command.hpp"

namespace cli {
namespace {

constexpr std::string_view name_prefix = "name:";
constexpr std::string_view number_prefix = "number:";

index_t count_in(const std::vector<index_range>& ranges) {
  index_t count = 0;
  for (const index_range& range : ranges) count += range.end - range.first;
  return count;
}

}  // namespace

std::vector<std::string> row_names(const paraxis::io::table& table) {
  std::vector<std::string> names;
  for (index_t column = 0; column < table.cols(); ++column) {
    if (table.kind(column) != paraxis::io::column_kind::row_names) continue;
    for (index_t row = 0; row < table.rows(); ++row) names.emplace_back(table.text(row, column));
  }
  return names;
}

name_list name_list::of_columns(const paraxis::io::table& table) {
  std::vector<std::string> names(table.cols());
  for (index_t column = 0; column < table.cols(); ++column) names[column] = table.name(column);
  return {"column", table.cols(), std::move(names)};
}

name_list name_list::of_rows(const paraxis::io::table& table) {
  name_list rows("row", table.row_number(table.rows() - 1), row_names(table));
  for (index_t row = 0; row < std::ssize(rows.names_); ++row)
    rows.places_.push_back(table.row_number(row) - 1);
  return rows;
}

name_list name_list::of_some_rows(index_t count, const places& named) {
  name_list rows("row", count, {});
  for (const auto& [place, name] : named) {
    rows.places_.push_back(place);
    rows.names_.push_back(name);
  }
  return rows;
}

std::vector<index_range> name_list::find_ranges(std::string_view flag,
                                                const std::vector<std::string>& lists) const {
  std::vector<index_range> ranges;
  for (const std::string_view list : lists) {
    const bool is_one_name = !named(list).empty();  // It may hold commas.
    for (std::size_t start = 0; start <= list.size();) {
      const std::size_t end = is_one_name ? list.size() : std::min(list.find(',', start), list.size());
      const std::vector<index_range> found =
          find_item(flag, without_padding(list.substr(start, end - start)));
      ranges.insert(ranges.end(), found.begin(), found.end());
      start = end + 1;
    }
  }
  return ranges;
}

std::vector<pick> name_list::find_all(std::string_view flag, const std::vector<std::string>& lists) const {
  std::vector<pick> picks;
  for (const index_range& range : find_ranges(flag, lists)) {
    for (index_t index = range.first; index < range.end; ++index) picks.push_back({index, range.is_range});
  }
  return picks;
}

std::vector<bool> name_list::mark_all(std::string_view flag, const std::vector<std::string>& lists) const {
  std::vector<bool> marked(count_);
  for (const pick& each : find_all(flag, lists)) marked[each.index] = true;
  return marked;
}

index_t name_list::find_one(std::string_view flag, const std::string& item) const {
  const std::vector<index_range> found = find_item(flag, without_padding(item));
  if (const index_t count = count_in(found); count > 1)
    refuse(flag, " takes one ", noun_, ", but ", quote(item), " stands for ", count, "; give its number");
  return found.front().first;
}

std::vector<index_range> name_list::named(std::string_view name) const {
  std::vector<index_range> ranges;
  std::vector<index_range> padded;
  for (index_t i = 0; i < std::ssize(names_); ++i) {
    const index_t place = places_.empty() ? i : places_[i];
    if (names_[i] == name) ranges.push_back({place, place + 1});
    if (without_padding(names_[i]) == name) padded.push_back({place, place + 1});
  }
  return ranges.empty() ? padded : ranges;
}

std::vector<index_range> name_list::numbered(std::string_view item) const {
  if (item.starts_with(number_prefix)) item.remove_prefix(number_prefix.size());
  const std::size_t dash = item.find('-');
  const bool is_range = dash != std::string_view::npos;
  const index_t first = to_number<index_t>(item.substr(0, dash)).value_or(0);
  const index_t last = is_range ? to_number<index_t>(item.substr(dash + 1)).value_or(0) : first;
  if (first < 1 || last < first || last > count_) return {};
  return {{first - 1, last, is_range}};
}

std::vector<index_range> name_list::find_item(std::string_view flag, std::string_view item) const {
  std::vector<index_range> by_name = named(item);
  if (by_name.empty() && item.starts_with(name_prefix)) by_name = named(item.substr(name_prefix.size()));
  std::vector<index_range> by_number = numbered(item);
  if (by_name.empty() && by_number.empty()) refuse_unknown(flag, item);
  if (by_name.empty()) return by_number;
  if (noun_ == "row" && by_name.size() > 1) {
    refuse(flag, ": rows ", by_name[0].first + 1, " and ", by_name[1].first + 1, " are both named ",
           quote(item), "; give numbers");
  }
  const bool agree =
      by_name.size() == 1 && count_in(by_number) == 1 && by_name[0].first == by_number[0].first;
  if (by_number.empty() || agree) return by_name;
  refuse(flag, ": ", item, " is a number, and also the name of ", noun_, ' ', by_name.front().first + 1,
         "; write ", number_prefix, item, " for the number, or ", name_prefix, item, " for the name");
}

void name_list::refuse_unknown(std::string_view flag, std::string_view item) const {
  refuse(flag, ": the table has no ", noun_, ' ', quote(item), "; its ", noun_, "s are numbered 1-", count_,
         std::ssize(names_) < count_ ? "" : " and named " + some_of(names_));
}

std::vector<bool> mark_rows(const paraxis::io::table& table, const std::vector<index_range>& ranges) {
  const index_t first = table.row_number(0) - 1;
  const index_t end = table.row_number(table.rows() - 1);
  std::vector<bool> by_number(end - first);
  for (const index_range& range : ranges) {
    for (index_t index = std::max(range.first, first); index < std::min(range.end, end); ++index)
      by_number[index - first] = true;
  }
  std::vector<bool> marked(table.rows());
  for (index_t row = 0; row < table.rows(); ++row) marked[row] = by_number[table.row_number(row) - 1 - first];
  return marked;
}

std::vector<bool> mark_rows(const paraxis::io::table& table, std::string_view flag,
                            const std::vector<std::string>& lists) {
  return mark_rows(table, name_list::of_rows(table).find_ranges(flag, lists));
}

bool skips_numbers(const paraxis::io::table& table) {
  return table.row_number(table.rows() - 1) > table.first_row() + table.rows();
}

std::vector<std::string> single_items(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    items.push_back(list);  // A name may hold commas.
    std::istringstream rest(list);
    for (std::string item; std::getline(rest, item, ',');) items.emplace_back(without_padding(item));
  }
  for (std::string& item : items) {
    if (item.starts_with(name_prefix)) item.erase(0, name_prefix.size());
    if (item.starts_with(number_prefix)) item.erase(0, number_prefix.size());
  }
  return items;
}

}  // namespace cli
