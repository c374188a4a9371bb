#include "totals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "pieces.hpp"

namespace paraxis::detail {
namespace {

/// Such as "North Total" or "Subtotal north", but also "Total Recall".
bool mentions_total(std::string_view label) {
  const auto begins = [&](std::string_view word) {
    return to_lower(label.front()) == word.front() && same_word(label.substr(0, word.size()), word);
  };
  return label.size() >= 5 && (begins("total") || begins("subtotal") || begins("sous-total") ||
                               same_word(label.substr(label.size() - 5), "total"));
}

constexpr std::array<std::string_view, 5> group_words{"total", "average", "ergebnis", "totale", "totaal"};

/// As a spreadsheet labels the summary of a group: "North Average" below "North".
bool summarises(std::string_view label, std::string_view above) {
  if (above.empty() || label.size() < above.size() + 6) return false;
  return (label.starts_with(above) && is_one_of(trim(label.substr(above.size())), group_words)) ||
         (label.ends_with(above) &&
          is_one_of(trim(label.substr(0, label.size() - above.size())), group_words));
}

bool could_summarise(std::string_view label) {
  return std::ranges::any_of(group_words, [&](std::string_view word) {
    return label.size() > word.size() && (same_word(label.substr(0, word.size()), word) ||
                                          same_word(label.substr(label.size() - word.size()), word));
  });
}

using number_view = matrix_view<const double, host_space>;

number_view numbers_of(const table_data& data) {
  return std::get<io::shared_matrix<double>>(data.values).view;
}

std::span<const double> row_of(const number_view& values, index_t row) {
  return {values.data() + row * values.stride(), static_cast<std::size_t>(values.cols())};
}

void add_rows(column_sums& sums, const number_view& values, index_t first, index_t end) {
  for (index_t row = first; row < end; ++row) sums.add(row_of(values, row));
}

column_sums sums_of(const number_view& values, index_t rows, int threads) {
  const auto sum_block = [&](index_t first, index_t end) {
    column_sums sums;
    add_rows(sums, values, first, end);
    return sums;
  };
  column_sums all;
  for (const column_sums& block : scan_blocks(rows, threads, sum_block)) all.add(block);
  return all;
}

struct labelled_total {
  index_t row;
  bool is_sure;  ///< Otherwise it must also add up.
};

std::vector<labelled_total> labelled_totals(const string_list& labels, std::string_view above_first,
                                            bool is_first_column, int threads) {
  const auto search_block = [&](index_t first, index_t end) {
    std::vector<labelled_total> found;
    for (index_t row = first; row < end; ++row) {
      const std::string_view label = labels[row];
      const bool is_sure = (is_first_column && is_summary_label(label)) ||
                           summarises(label, row > 0 ? labels[row - 1] : above_first);
      if (is_sure || mentions_total(label)) found.push_back({row, is_sure});
    }
    return found;
  };
  std::vector<labelled_total> all;
  for (const auto& block : scan_blocks(static_cast<index_t>(labels.size()), threads, search_block))
    all.insert(all.end(), block.begin(), block.end());
  return all;
}

/// Whether most of a row's numbers are far larger than any in the other rows of its piece, or in the head.
bool towers(const table_data& piece, index_t row, const table_data& head) {
  const std::span<const double> values = row_of(numbers_of(piece), row);
  std::vector<double> largest(values.size());
  const auto look_at = [&](const number_view& others, index_t left_out) {
    for (index_t other = 0; other < others.rows(); ++other) {
      for (index_t col = 0; other != left_out && col < others.cols(); ++col)
        largest[col] = std::fmax(largest[col], std::abs(others(other, col)));
    }
  };
  look_at(numbers_of(piece), row);
  look_at(numbers_of(head), 0);
  index_t lead = 0;
  for (std::size_t col = 0; col < values.size(); ++col) {
    if (!std::isnan(values[col])) lead += std::abs(values[col]) > 2 * largest[col] ? 1 : -1;
  }
  return lead > 0;
}

}  // namespace

void column_sums::add(std::span<const double> row, int times) {
  sums_.resize(row.size());
  for (std::size_t col = 0; col < row.size(); ++col) {
    if (!std::isfinite(row[col])) continue;
    sums_[col].total += times * row[col];
    sums_[col].terms += row[col] != 0 ? times : 0;
  }
}

void column_sums::add(const column_sums& other) {
  sums_.resize(std::max(sums_.size(), other.sums_.size()));
  for (std::size_t col = 0; col < other.sums_.size(); ++col) {
    sums_[col].total += other.sums_[col].total;
    sums_[col].terms += other.sums_[col].terms;
  }
}

/// It compares loosely, since a spreadsheet adds exact values and then saves all of them rounded.
index_t column_sums::matches(std::span<const double> row, index_t fewest_terms) const {
  index_t filled = 0;
  index_t matching = 0;
  for (std::size_t col = 0; col < sums_.size(); ++col) {
    const double value = row[col];
    const auto [total, terms] = sums_[col];
    filled += std::isnan(value) ? 0 : 1;
    matching +=
        terms >= fewest_terms && value != 0 && std::abs(value - total) <= 2e-3 * std::abs(total) ? 1 : 0;
  }
  return 2 * matching > filled ? matching : 0;
}

std::vector<index_t> total_finder::find(const table_data& piece, bool is_last) {
  const number_view values = numbers_of(piece);
  const auto labels = static_cast<std::size_t>(first_text_column(piece.columns) - piece.columns.begin());
  std::set<index_t> found;
  groups_.resize(piece.columns.size());
  for (std::size_t column = labels; column < piece.columns.size(); ++column)
    find_labelled(piece, column, column == labels, found);
  if (labels < piece.columns.size()) find_closing(piece.columns[labels].text, is_last, found);
  for (const bad_cell& cell : piece.bad_cells) {
    if (is_summary_label(cell.text) || mentions_total(cell.text)) found.insert(cell.row);
  }

  const index_t last = values.rows() - 1;
  if (rows_ == 0) first_row_.assign(values.data(), values.data() + values.cols());
  rows_ += values.rows();
  const bool may_have_sum = is_last && rows_ >= 4;
  const index_t fewest_matches = rows_ > 10 ? 1 : 2;  // One match in a short table may be chance.
  all_.add(sums_of(values, last, threads_));
  const bool ends_in_sum = may_have_sum && all_.matches(row_of(values, last), 3) >= fewest_matches;
  all_.add(row_of(values, last));
  if (ends_in_sum) found.insert(last);
  if (may_have_sum && !ends_in_sum && labels < piece.columns.size() && starts_with_sum()) {
    if (rows_ > values.rows()) {
      refuse("the first row looks like a total of the others; leave it out with ",
             hint{hint_kind::drop_rows, std::vector<index_t>{0}}, hint{hint_kind::keep_totals, true},
             ", or pass just ", hint{hint_kind::keep_totals, true}, " if it is an observation");
    }
    found.insert(0);
  }
  return {found.begin(), found.end()};
}

void total_finder::find_closing(const string_list& labels, bool is_last, std::set<index_t>& found) {
  if (!is_last) return closing_.pass(labels);
  const index_t count = closing_.count(labels);
  const index_t size = std::ssize(labels);
  if (count > size) {
    std::vector<index_t> last_rows(static_cast<std::size_t>(count));
    std::iota(last_rows.begin(), last_rows.end(), rows_ + size - count);
    refuse("the last ", count, " rows look like statistics of the others; leave them out with ",
           hint{hint_kind::drop_rows, last_rows}, hint{hint_kind::keep_totals, true}, ", or pass just ",
           hint{hint_kind::keep_totals, true}, " if they are observations");
  }
  for (index_t row = size - count; row < size; ++row) found.insert(row);
}

bool total_finder::starts_with_sum() const {
  column_sums others = all_;
  others.add(first_row_, -1);
  return others.matches(first_row_, 3) >= 2;
}

void total_finder::find_labelled(const table_data& piece, std::size_t column, bool is_first,
                                 std::set<index_t>& found) {
  const string_list& labels = piece.columns[column].text;
  if (labels.size() == 0) return;
  const number_view values = numbers_of(piece);
  group& open = groups_[column];
  column_sums sums = open.sums.value_or(all_);
  index_t summed = 0;
  for (const auto [row, is_sure] : labelled_totals(labels, open.last_label, is_first, threads_)) {
    if (!is_sure) {
      add_rows(sums, values, std::exchange(summed, row), row);
      if (sums.matches(row_of(values, row), 1) == 0) continue;
    }
    found.insert(row);
    open.sums = sums = {};
    summed = row + 1;
  }
  open.last_label = labels[labels.size() - 1];
  if (!open.sums) return;
  add_rows(sums, values, summed, values.rows());
  open.sums = std::move(sums);
}

bool may_depend_on_other_parts(const table_data& piece, const table_data& head, bool starts_file,
                               bool ends_file) {
  for (const table_column& column : piece.columns) {
    for (std::size_t row = 0; row < column.text.size(); ++row) {
      if (mentions_total(column.text[row])) return true;
    }
    if (column.text.size() == 0) continue;
    if (piece.origin.rows_within_part == 0 && could_summarise(column.text[0])) return true;
    if (ends_file && could_name_statistic(column.text[column.text.size() - 1])) return true;
  }
  return (starts_file && towers(piece, 0, head)) ||
         (ends_file && towers(piece, piece.lines.size() - 1, head));
}

}  // namespace paraxis::detail
