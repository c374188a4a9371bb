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

/// The numbers of a first row, and of the rows below it.
struct numbers_by_row {
  numbers_by_row(std::span<const record> rows, std::span<const std::size_t> columns) {
    for (const record& row : rows) {
      number_list& values = &row == rows.data() ? first : others.emplace_back();
      for (const std::size_t i : columns) {
        if (const auto value = parse_any_number(i < row.cells.size() ? row.cells[i] : ""))
          values.push_back(*value);
      }
    }
    std::erase(others, number_list());
  }

  [[nodiscard]] bool only_first(const std::function<bool(const number_list&)>& holds) const {
    return !first.empty() && holds(first) && 4 * std::ranges::count_if(others, holds) < std::ssize(others);
  }

  number_list first;
  std::vector<number_list> others;
};

}  // namespace

bool looks_like_numeric_header(std::span<const record> rows, std::span<const std::size_t> columns) {
  const numbers_by_row numbers(rows, columns);
  const number_list& first = numbers.first;
  if (numbers.only_first(are_years)) return true;

  // The looser a pattern, the longer the run that it takes to rule out chance.
  const bool counts_from_zero = first.size() > 1 && first[0] == 0 && first[1] == 1;
  const std::size_t run = first.size() + (counts_from_zero ? 1 : 0);
  if (run < 3 || rows.size() < 2 || !are_monotonic(first)) return false;
  const auto are_as_large = [labels = std::ranges::minmax(first)](const number_list& values) {
    return std::ranges::any_of(values, [&](double x) { return 4 * x > labels.min && x < 4 * labels.max; });
  };
  return (counts_from_zero && rows[0].cells[0].empty()) || numbers.only_first(are_whole) ||
         (first.size() >= 3 && rows.size() > 3 && numbers.only_first(are_as_large)) ||
         (run >= 4 && numbers.only_first(are_evenly_spaced)) ||
         (run >= 8 && numbers.only_first(are_monotonic));
}

bool looks_like_second_header(std::span<const record> rows, std::span<const std::size_t> columns) {
  const numbers_by_row numbers(rows, columns);
  return numbers.only_first(are_years) || numbers.only_first(all_recur) || numbers.only_first(are_whole);
}

}  // namespace paraxis::detail
