#include "summary_labels.hpp"

#include <array>
#include <cstdint>

#include "pieces.hpp"

namespace paraxis::detail {
namespace {

// clang-format off
constexpr auto statistics = std::to_array<std::string_view>({
    "total", "totals", "subtotal", "sum", "mean", "average", "avg", "totaux", "somme", "moyenne", "summe",
    "gesamt", "ergebnis", "mittelwert", "durchschnitt", "totale", "totaal", "gemiddelde", "promedio",
    // Arithmetic does not check the rest.
    "grand total", "all", "overall", "median", "stdev", "stddev", "std dev", "std. dev", "st. dev", "standard deviation",
    // These name people and classes too, so one alone means nothing.
    "min", "max", "minimum", "maximum", "range", "count", "n", "sd", "std", "sem", "variance", "var", "iqr",
    "25%", "50%", "75%"});
// clang-format on
constexpr auto sums_and_means = std::ranges::find(statistics, "grand total") - statistics.begin();
constexpr auto sure_statistics = std::ranges::find(statistics, "min") - statistics.begin();
constexpr int no_statistic = std::ssize(statistics);

/// The same in any letter case.
constexpr std::size_t sketch_of(std::string_view word) {
  return (word.front() & 31) + 32 * (word.back() & 31) + 1024 * (word.size() % 8);
}

/// Nearly all of millions of names are ruled out by their sketch.
int find_statistic(std::string_view word) {
  static constexpr auto first_with = [] {
    std::array<std::uint8_t, 8192> sketches{};
    sketches.fill(no_statistic);
    for (int i = no_statistic - 1; i >= 0; --i)
      sketches[sketch_of(statistics[i])] = static_cast<std::uint8_t>(i);
    return sketches;
  }();
  int found = word.empty() ? no_statistic : first_with[sketch_of(word)];
  while (found < no_statistic && !same_word(word, statistics[found])) ++found;
  return found;
}

[[gnu::flatten]] void read_label(std::string_view label, index_t row, index_t column,
                                 std::vector<worded_row>& found) {
  label = trim(label);
  if (label.ends_with(':') || label.ends_with('.')) label.remove_suffix(1);
  const auto is_gap = [](char c) { return c == ' ' || c == '-' || c == '_'; };
  const auto* first_gap = std::ranges::find_if(label, is_gap);
  const int whole = find_statistic(label);
  int at_an_end = whole;
  if (first_gap != label.end()) {
    const auto last_gap = std::find_if(label.rbegin(), label.rend(), is_gap);
    at_an_end =
        std::min(find_statistic({label.begin(), first_gap}), find_statistic({last_gap.base(), label.end()}));
  }
  const bool says_summary = at_an_end < sums_and_means;
  const int weight = (whole < no_statistic ? 1 : 0) + (whole < sure_statistics ? 1 : 0);
  if (weight > 0 || says_summary) found.push_back({row, column, whole, weight, says_summary});
}

}  // namespace

std::vector<worded_row> find_worded_rows(const table_data& piece, int threads) {
  std::vector<index_t> columns;
  for (index_t column = 0; column < std::ssize(piece.columns) && columns.size() < 4; ++column) {
    if (piece.columns[column].is_text()) columns.push_back(column);
  }
  const auto search = [&](index_t first, index_t end) {
    std::vector<worded_row> found;
    for (index_t row = first; row < end; ++row) {
      for (const index_t column : columns) read_label(piece.columns[column].text[row], row, column, found);
    }
    return found;
  };
  std::vector<worded_row> all;
  for (const auto& block : scan_blocks(columns.empty() ? 0 : piece.numbers.size(), threads, search))
    all.insert(all.end(), block.begin(), block.end());
  const auto in_text = std::ssize(all);
  for (const bad_cell& cell : piece.bad_cells) read_label(cell.text, cell.row, cell.column, all);
  std::ranges::inplace_merge(all, all.begin() + in_text, {}, &worded_row::row);
  return all;
}

}  // namespace paraxis::detail
