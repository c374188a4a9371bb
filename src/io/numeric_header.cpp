#include "numeric_header.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <vector>

#include "cell.hpp"

namespace paraxis::detail {
namespace {

using number_list = std::vector<double>;

number_list numbers_in(const record& row, std::span<const std::size_t> columns) {
  number_list values;
  for (const std::size_t column : columns) {
    if (column >= row.cells.size()) break;
    if (const auto value = parse_any_number(row.cells[column])) values.push_back(*value);
  }
  return values;
}

bool are_whole(const number_list& values) {
  return std::all_of(values.begin(), values.end(), [](double value) { return value == std::floor(value); });
}

bool are_monotonic(const number_list& values) {
  return std::adjacent_find(values.begin(), values.end(), std::greater_equal()) == values.end() ||
         std::adjacent_find(values.begin(), values.end(), std::less_equal()) == values.end();
}

bool are_evenly_spaced(const number_list& values) {
  const auto uneven = [&](double a, double b) { return b - a != values[1] - values[0]; };
  return are_monotonic(values) && std::adjacent_find(values.begin(), values.end(), uneven) == values.end();
}

/// Such as 1, 2, 3, 1, 2, 3 or 5, 5, 20, 20.
bool all_recur(const number_list& values) {
  std::map<double, int> counts;
  for (const double value : values) ++counts[value];
  return counts.size() > 1 && std::ranges::all_of(counts, [](const auto& each) { return each.second > 1; });
}

bool are_years(const number_list& values) {
  const auto is_year = [](double value) { return value >= 1800 && value <= 2100; };
  return std::ranges::all_of(values, is_year) && are_whole(values) &&
         (are_monotonic(values) || all_recur(values));
}

/// Whether each of `first` lies many times its column's range away from the rest of that column.
bool stands_apart(const number_list& first, const std::vector<number_list>& others) {
  for (std::size_t i = 0; i < first.size(); ++i) {
    number_list column;
    for (const number_list& row : others) {
      if (row.size() == first.size()) column.push_back(row[i]);
    }
    if (column.size() < 3) return false;
    const auto [low, high] = std::minmax_element(column.begin(), column.end());
    if (std::max(*low - first[i], first[i] - *high) <= 10 * (*high - *low)) return false;
  }
  return true;
}

using pattern = bool (*)(const number_list&);

/// The numbers of a first row, and of the rows below it.
struct numbers_by_row {
  numbers_by_row(std::span<const record> rows, std::span<const std::size_t> columns)
      : first(numbers_in(rows.front(), columns)) {
    for (const record& row : rows.subspan(1)) others.push_back(numbers_in(row, columns));
    std::erase(others, number_list());
  }

  [[nodiscard]] bool is_rare(pattern holds) const {
    return 4 * std::ranges::count_if(others, holds) < std::ssize(others);
  }
  [[nodiscard]] bool only_first(pattern holds) const {
    return !first.empty() && holds(first) && is_rare(holds);
  }

  number_list first;
  std::vector<number_list> others;
};

}  // namespace

bool looks_like_numeric_header(std::span<const record> rows, std::span<const std::size_t> columns) {
  const numbers_by_row numbers(rows, columns);
  const number_list& first = numbers.first;
  if (first.empty() || rows.size() < 2) return false;

  // The looser a pattern, the longer the run that it takes to rule out chance.
  if (numbers.only_first(are_years)) return true;
  if (first.size() >= 8 && numbers.only_first(are_monotonic)) return true;
  if (first.size() >= 3 && are_whole(first) && are_monotonic(first) && numbers.is_rare(are_whole))
    return true;
  if (first.size() >= 3 && are_monotonic(first) && stands_apart(first, numbers.others)) return true;
  if (first.size() < 2 || !are_evenly_spaced(first)) return false;
  const bool counts_from_zero = first[0] == 0 && first[1] == 1;
  if (first.size() >= (counts_from_zero ? 3 : 4) && numbers.is_rare(are_evenly_spaced)) return true;
  return counts_from_zero && (rows.front().cells[0].empty() || numbers.is_rare(are_whole));
}

bool looks_like_second_header(std::span<const record> rows, std::span<const std::size_t> columns) {
  const numbers_by_row numbers(rows, columns);
  return numbers.only_first(are_years) || numbers.only_first(all_recur) || numbers.only_first(are_whole);
}

}  // namespace paraxis::detail
