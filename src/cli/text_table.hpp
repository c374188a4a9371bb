#pragma once

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "console.hpp"
#include "words.hpp"

// Tables for a terminal.
namespace cli {

inline constexpr index_t column_gap = 2;
inline constexpr int usual_digits = 7;

/// Its title, then its cells.
using text_column = std::vector<std::string>;

template <class CellOf>
text_column column_of(const std::string& title, index_t rows, CellOf cell_of) {
  text_column cells{title};
  for (index_t row = 0; row < rows; ++row) cells.push_back(cell_of(row));
  return cells;
}

inline index_t column_width(const text_column& cells) {
  index_t width = 0;
  for (const std::string& cell : cells) width = std::max(width, width_of(cell));
  return width;
}

/// Pads the cells on the right, where `side_by_side` would pad them on the left.
inline text_column flush_left(text_column cells) {
  const index_t width = column_width(cells);
  for (std::string& cell : cells) cell.append(width - width_of(cell), ' ');
  return cells;
}

inline std::string side_by_side(const std::vector<text_column>& columns) {
  std::vector<std::string> lines(columns.front().size());
  for (const text_column& cells : columns) {
    const index_t width = column_width(cells) + (&cells == &columns.front() ? 0 : column_gap);
    for (std::size_t row = 0; row < lines.size(); ++row)
      lines[row] += std::string(width - width_of(cells[row]), ' ') + cells[row];
  }
  std::string text;
  for (const std::string& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

inline std::string figure(std::optional<double> value, int digits = usual_digits) {
  return value ? sentence(std::setprecision(digits), *value) : "-";
}

inline std::string fixed_figure(std::optional<double> value, int places = 4) {
  if (!value) return "-";
  const bool rounds_to_zero = std::abs(*value) < std::pow(10.0, -places) / 2;
  return sentence(std::fixed, std::setprecision(places), rounds_to_zero ? 0 : *value);
}

/// Enough to tell values apart in a variable far from 0, such as a time stamp.
inline int digits_between(double least, double most) {
  const double shared = std::log10(std::abs(most) / (most - least));
  return shared > 3 && shared < 14 ? 4 + static_cast<int>(shared) : usual_digits;
}

/// "y (0.8), x (0.6)": the `most` values of largest magnitude, as `write` gives them.
template <class Write>
std::string largest_entries(const std::vector<double>& values, const std::vector<std::string>& names,
                            index_t most, Write write) {
  std::vector<index_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  const auto kept = std::min(std::ssize(order), most);
  std::ranges::partial_sort(order, order.begin() + kept, {},
                            [&](index_t i) { return std::pair(-std::abs(values[i]), i); });
  order.resize(kept);
  std::string text;
  for (const index_t i : order)
    text += sentence(text.empty() ? "" : ", ", printable(spoken(names[i])), " (", write(values[i]), ')');
  return text;
}

/// Nothing if all are shown.
inline std::string cut_notice(index_t shown, index_t count, const std::string& nouns) {
  return shown < count
             ? sentence("The first ", shown, " of ", count, ' ', nouns, "; --json prints them all.\n")
             : "";
}

}  // namespace cli
