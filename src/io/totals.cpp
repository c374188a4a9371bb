#include "totals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace paraxis::detail {
namespace {

bool is_summary_label(std::string_view label) {
  constexpr std::array labels{"total",  "totals", "subtotal", "grand total", "sum",    "mean",   "average",
                              "totaux", "somme",  "moyenne",  "summe",       "gesamt", "totale", "totaal"};
  if (label.ends_with(':')) label.remove_suffix(1);
  return is_one_of(label, labels);
}

struct column_sum {
  double total = 0;
  index_t terms = 0;

  /// Loosely, since a spreadsheet adds exact values and then saves all of them rounded.
  [[nodiscard]] bool matches(double value) const {
    return terms >= 3 && value != 0 && std::abs(value - total) <= 2e-3 * std::abs(total);
  }
};

bool last_row_is_sum(matrix_view<const double, host_space> values) {
  const index_t last = values.rows() - 1;
  if (last < 3) return false;
  std::vector<column_sum> sums(static_cast<std::size_t>(values.cols()));
  for (index_t row = 0; row < last; ++row) {
    for (index_t col = 0; col < values.cols(); ++col) {
      const double value = values(row, col);
      if (!std::isfinite(value) || value == 0) continue;
      column_sum& sum = sums[static_cast<std::size_t>(col)];
      sum.total += value;
      ++sum.terms;
    }
  }
  index_t filled = 0;
  index_t matching = 0;
  for (index_t col = 0; col < values.cols(); ++col) {
    filled += std::isnan(values(last, col)) ? 0 : 1;
    matching += sums[static_cast<std::size_t>(col)].matches(values(last, col)) ? 1 : 0;
  }
  // One match in a short table may be chance.
  return 2 * matching > filled && (matching > 1 || last >= 10);
}

}  // namespace

std::vector<index_t> find_total_rows(const table_data& data) {
  std::set<index_t> rows;
  const auto labels = first_text_column(data.columns);
  for (std::size_t row = 0; labels != data.columns.end() && row < labels->text.size(); ++row) {
    if (is_summary_label(labels->text[row])) rows.insert(static_cast<index_t>(row));
  }
  for (const bad_cell& cell : data.bad_cells) {
    if (is_summary_label(cell.text)) rows.insert(cell.row);
  }
  const auto values = std::get<io::shared_matrix<double>>(data.values).view;
  if (last_row_is_sum(values)) rows.insert(values.rows() - 1);
  return {rows.begin(), rows.end()};
}

}  // namespace paraxis::detail
