#pragma once

#include <array>
#include <charconv>
#include <string>
#include <vector>

#include "paraxis/core/names.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/stats/outlier_list.hpp"

// Outliers, put in words for a person.
namespace paraxis {
namespace detail {

inline std::string criterion_of(const outlier_list& found) {
  const double factor = found.factor.value_or(0);
  const std::string limit = concat(found.limit.value_or(0), " (alpha ", found.alpha.value_or(0), ')');
  switch (found.rule) {
    case outlier_rule::iqr:
      return concat("a value more than ", factor, " interquartile ranges beyond its variable's quartiles");
    case outlier_rule::sigma:
      return concat("a value more than ", factor, " standard deviations from its variable's mean");
    case outlier_rule::range:
      return "a value outside its variable's given range";
    case outlier_rule::grubbs:
      return "a value whose Grubbs' G exceeds " + limit;
    case outlier_rule::dixon:
      return "a value whose Dixon's Q exceeds " + limit;
    default:
      return "a squared Mahalanobis distance above " + limit;
  }
}

}  // namespace detail

/// A sentence on what was found in a table of so many rows, such as "3 of 41 rows have a value more than 3
/// standard deviations from its variable's mean".
inline std::string summary_of(const outlier_list& found, index_t rows) {
  const index_t count = std::ssize(found.rows);
  return detail::concat(count == 0 ? "None" : std::to_string(count), " of ", rows,
                        rows == 1 ? " row" : " rows", count > 1 ? " have " : " has ",
                        detail::criterion_of(found));
}

/// A row's first few odd cells, such as "mass = 310; age = -1". `x(row, column)` reads the table on the host.
template <class Table>
std::string odd_cells_of(const outlier_list& found, const Table& x, index_t row,
                         const std::vector<std::string>& variables = {}) {
  std::string listed;
  int count = 0;
  for (index_t col = 0; col < std::ssize(found.fences); ++col) {
    const auto value = x(row, col);
    if (detail::is_nan(value) || found.fences[col].holds(static_cast<double>(value))) continue;
    if (++count > 4) return listed + "; ...";
    std::array<char, 32> digits{};
    listed.append(count > 1 ? "; " : "").append(detail::name_at(variables, col)).append(" = ");
    listed.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
  }
  return listed;
}

}  // namespace paraxis
