#include "totals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>

namespace paraxis::detail {
namespace {

bool is_summary_label(std::string_view label) {
  static constexpr std::array<std::string_view, 14> labels{
      "total",  "totals", "subtotal", "grand total", "sum",    "mean",   "average",
      "totaux", "somme",  "moyenne",  "summe",       "gesamt", "totale", "totaal"};
  if (label.empty() || is_digit(label.back())) return false;  // Most of millions of names.
  if (label.ends_with(':')) label.remove_suffix(1);
  return is_one_of(label, labels);
}

/// Such as "North Total" or "Subtotal north", but also "Total Recall".
bool mentions_total(std::string_view label) {
  const auto begins = [&](std::string_view word) {
    return to_lower(label.front()) == word.front() && same_word(label.substr(0, word.size()), word);
  };
  return label.size() >= 5 && (begins("total") || begins("subtotal") || begins("sous-total") ||
                               same_word(label.substr(label.size() - 5), "total"));
}

/// As a spreadsheet labels the summary of a group: "North Average" below "North".
bool summarises(std::string_view label, std::string_view above) {
  static constexpr std::array<std::string_view, 5> words{"total", "average", "ergebnis", "totale", "totaal"};
  if (above.empty() || label.size() < above.size() + 6) return false;
  return (label.starts_with(above) && is_one_of(trim(label.substr(above.size())), words)) ||
         (label.ends_with(above) && is_one_of(trim(label.substr(0, label.size() - above.size())), words));
}

/// The columns' sums over a run of rows that only moves down the table.
class running_sums {
 public:
  explicit running_sums(matrix_view<const double, host_space> values)
      : values_(values), sums_(values.cols()) {}

  void start_at(index_t row) {
    std::ranges::fill(sums_, column_sum());
    end_ = row;
  }

  void extend_to(index_t end) {
    for (; end_ < end; ++end_) {
      const double* next = values_.data() + end_ * values_.stride();
      for (column_sum& sum : sums_) sum.add(*next++, 1);
    }
  }

  void remove(index_t row) {
    for (index_t col = 0; col < values_.cols(); ++col) sums_[col].add(values_(row, col), -1);
  }

  /// How many of a row's numbers are these sums, or 0 unless most are. It compares loosely, since a
  /// spreadsheet adds exact values and then saves all of them rounded.
  [[nodiscard]] index_t matches(index_t row, index_t fewest_terms) const {
    index_t filled = 0;
    index_t matching = 0;
    for (index_t col = 0; col < values_.cols(); ++col) {
      const double value = values_(row, col);
      const auto [total, terms] = sums_[col];
      filled += std::isnan(value) ? 0 : 1;
      matching +=
          terms >= fewest_terms && value != 0 && std::abs(value - total) <= 2e-3 * std::abs(total) ? 1 : 0;
    }
    return 2 * matching > filled ? matching : 0;
  }

 private:
  struct column_sum {
    double total = 0;
    index_t terms = 0;

    void add(double value, int times) {
      if (!std::isfinite(value)) return;
      total += times * value;
      terms += value != 0 ? times : 0;
    }
  };

  matrix_view<const double, host_space> values_;
  std::vector<column_sum> sums_;
  index_t end_ = 0;
};

void find_labelled(const string_list& labels, bool is_first, running_sums group, std::set<index_t>& rows) {
  std::string_view above;
  for (index_t row = 0; row < std::ssize(labels); ++row) {
    const std::string_view label = labels[row];
    const auto adds_up_group = [&] {
      group.extend_to(row);
      return group.matches(row, 1) > 0;
    };
    if ((is_first && is_summary_label(label)) || summarises(label, above) ||
        (mentions_total(label) && adds_up_group())) {
      rows.insert(row);
      group.start_at(row + 1);
    }
    above = label;
  }
}

/// The last row, or in a labelled table the first, if it adds up all the others.
std::optional<index_t> find_sum(running_sums sums, index_t rows, bool is_labelled) {
  if (rows < 4) return std::nullopt;
  const index_t fewest_matches = rows > 10 ? 1 : 2;  // One match in a short table may be chance.
  sums.extend_to(rows - 1);
  if (sums.matches(rows - 1, 3) >= fewest_matches) return rows - 1;
  sums.extend_to(rows);
  sums.remove(0);
  if (is_labelled && sums.matches(0, 3) >= 2) return 0;
  return std::nullopt;
}

}  // namespace

std::vector<index_t> find_total_rows(const table_data& data) {
  const auto values = std::get<io::shared_matrix<double>>(data.values).view;
  const running_sums sums(values);
  std::set<index_t> rows;
  const auto labels = first_text_column(data.columns);
  for (auto column = labels; column != data.columns.end(); ++column)
    find_labelled(column->text, column == labels, sums, rows);
  for (const bad_cell& cell : data.bad_cells) {
    if (is_summary_label(cell.text) || mentions_total(cell.text)) rows.insert(cell.row);
  }
  if (const auto row = find_sum(sums, values.rows(), labels != data.columns.end())) rows.insert(*row);
  return {rows.begin(), rows.end()};
}

}  // namespace paraxis::detail
