#include "summary_labels.hpp"

#include <array>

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

/// The same in any letter case.
constexpr std::size_t sketch_of(std::string_view word) {
  return (word.front() & 31) + 32 * (word.back() & 31) + 1024 * (word.size() % 8);
}

/// -1 for none. Nearly all of millions of names are ruled out by their sketch.
int find_statistic(std::string_view word) {
  static constexpr auto is_possible = [] {
    std::array<bool, 8192> sketches{};
    for (const std::string_view name : statistics) sketches[sketch_of(name)] = true;
    return sketches;
  }();
  if (word.empty() || !is_possible[sketch_of(word)]) return -1;
  const auto* found = std::ranges::find_if(statistics, [&](auto name) { return same_word(word, name); });
  return found == statistics.end() ? -1 : static_cast<int>(found - statistics.begin());
}

void read_label(std::string_view label, index_t row, index_t column, std::vector<worded_row>& found) {
  if (label.starts_with(' ') || label.ends_with(' ')) label = trim(label);
  if (label.ends_with(':') || label.ends_with('.')) label.remove_suffix(1);
  const auto is_gap = [](char c) { return c == ' ' || c == '-' || c == '_'; };
  const auto sums_up = [](int statistic) { return statistic >= 0 && statistic < sums_and_means; };
  const std::string_view first(label.begin(), std::find_if(label.begin(), label.end(), is_gap));
  const int whole = find_statistic(label);
  const bool has_gap = first.size() < label.size();
  const worded_row words{
      row, column, whole,
      has_gap ? sums_up(find_statistic(first)) ||
                    sums_up(find_statistic(
                        {std::find_if(label.rbegin(), label.rend(), is_gap).base(), label.end()}))
              : sums_up(whole)};
  if (words.statistic >= 0 || words.says_summary) found.push_back(words);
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

void closing_statistics::add(const worded_row& label, row_place place) {
  const auto [use, is_first] = last_uses_.try_emplace({label.column, label.statistic});
  use->second = {place, is_first};
}

std::vector<row_place> closing_statistics::up_to(index_t last) const {
  std::vector<row_place> run;
  bool is_sure = false;
  for (index_t row = last; row >= 0; --row) {
    const auto label = std::ranges::find_if(
        last_uses_, [&](const auto& use) { return use.second.second && use.second.first.row == row; });
    if (label == last_uses_.end()) return is_sure || run.size() > 1 ? run : std::vector<row_place>();
    run.push_back(label->second.first);
    is_sure = is_sure || label->first.second < sure_statistics;
  }
  return {};  // No other rows are left for them to summarise.
}

}  // namespace paraxis::detail
