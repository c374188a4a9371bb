#include "totals.hpp"

#include <cmath>

#include "pieces.hpp"

namespace paraxis::detail {
namespace {

constexpr index_t most_compared = 64;    // Columns, evenly spread.
constexpr index_t longest_group = 4096;  // That a row without a word is compared with, in mid-table.
constexpr index_t closing_rows = 8;

/// `tries` is how many other rows had the same opportunity.
bool is_beyond_chance(const agreement& fit, index_t tries = 0) {
  return fit.is_convincing() && fit.chance * static_cast<double>((tries + 1) * (tries + 1)) <= 2e-3;
}

/// The cells that are compared lie at every `step`th place from the start of a row.
struct compared_cells {
  explicit compared_cells(const table_data& piece)
      : values(std::get<io::shared_matrix<double>>(piece.values).view) {}

  [[nodiscard]] std::span<const double> of(index_t row) const {
    return {&values(row, 0), &values(row, values.cols() - 1) + 1};
  }

  /// Three columns are enough to pick out a total.
  [[nodiscard]] double size_of(index_t row) const {
    double size = 0;
    for (const index_t col : {index_t{0}, values.cols() / 2, values.cols() - 1})
      size += std::isfinite(values(row, col)) ? std::abs(values(row, col)) : 0;
    return size;
  }

  matrix_view<const double, host_space> values;
  index_t step = ceil_div(values.cols(), most_compared) * (values.order() == row_major ? 1 : values.stride());
};

}  // namespace

void total_finder::take(const table_data& piece, index_t row, kept_row& to) const {
  const compared_cells cells(piece);
  to.place = {before_.row + row, before_.number + piece.numbers[row]};
  to.size = cells.size_of(row);
  to.values.clear();
  for (std::size_t i = 0; i < cells.of(row).size(); i += cells.step) to.values.push_back(cells.of(row)[i]);
}

void total_finder::add(const table_data& piece, bool is_last) {
  const index_t rows = piece.numbers.size();
  if (compared_cells(piece).values.cols() == 0) return;
  before_.number = piece.origin.numbers_within_part;
  const std::vector<worded_row> worded = find_worded_rows(piece, threads_);
  for (const worded_row& label : worded)
    follow_statistics(label, {before_.row + label.row, before_.number + piece.numbers[label.row]});
  auto next = worded.begin();
  for (index_t row = 0; row < rows; ++row) {
    const bool is_category = worded_ > 256 + 4 * (std::ssize(found_) + std::ssize(agreeing_));
    while (next != worded.end() && (is_category || !next->says_summary || next->row < row)) ++next;
    const index_t next_worded = next == worded.end() ? rows : next->row;
    const index_t end = std::min(next_worded, rows - closing_rows);
    if (before_.row + row - last_total_ > longest_group && end > row)
      add_unexamined(piece, std::exchange(row, end), end);
    take(piece, row, row_);
    examine(row == next_worded, is_last && row == rows - 1);
  }
  before_.row += rows;
  if (is_last) finish();
}

void total_finder::add_unexamined(const table_data& piece, index_t first, index_t end) {
  const auto add_block = [first, cells = compared_cells(piece)](index_t from, index_t to) {
    column_sums sums;
    std::pair largest(-1.0, first);
    for (index_t row = first + from; row < first + to; ++row) {
      sums.add(cells.of(row), cells.step);
      largest = std::max(largest, {cells.size_of(row), row});
    }
    return std::pair(sums, largest);
  };
  for (const auto& [sums, largest] : scan_blocks(end - first, threads_, add_block)) {
    all_.add(sums);
    group_.add(sums);
    if (largest.first > largest_.size) take(piece, largest.second, largest_);
  }
}

void total_finder::follow_statistics(const worded_row& label, row_place place) {
  if (label.weight == 0 || !statistics_.insert({label.column, label.statistic}).second) return;
  if (!run_.empty() && place.row > run_.back().row + 1) run_.clear();
  run_weight_ = (run_.empty() ? 0 : run_weight_) + label.weight;
  run_.push_back(place);
}

/// In mid-table, one very large row comes near the sums of many too easily, so some must be exact.
bool total_finder::sums_up(const kept_row& row, const column_sums& others, bool closes_table) const {
  if (closes_table) return is_beyond_chance(others.compare(row.values, 3));
  return is_beyond_chance(others.compare(row.values, 3, !others.has_exact_sum(row.values, false)),
                          group_.rows());
}

void total_finder::examine(bool says_summary, bool closes_table) {
  if (std::ranges::all_of(row_.values, [](double value) { return std::isnan(value); })) return;
  last_filled_ = row_.place.row;
  if (says_summary) return examine_worded();
  if (sums_up(row_, group_, closes_table) ||
      (all_.rows() > group_.rows() && sums_up(row_, all_, closes_table))) {
    found_.push_back(row_.place);
    return end_group(true);
  }
  add_observation();
  group_.add(row_.values);
  if (group_.rows() == 1) lead_ = row_;
  // In a pivot table, each subtotal stands above its rows.
  if (group_.rows() > longest_group || !group_.has_exact_sum(lead_.values, true) ||
      !sums_up(lead_, group_.without(lead_.values), false))
    return;
  found_.push_back(lead_.place);
  all_ = all_.without(lead_.values);
  end_group(true);
}

void total_finder::examine_worded() {
  const agreement in_group = group_.compare(row_.values, 1);
  const agreement in_all = all_.compare(row_.values, 1);
  const bool is_total =
      weigh_worded(row_, in_group.is_mostly_right() || in_group.chance < in_all.chance ? in_group : in_all);
  ++worded_;
  end_group(is_total);
  if (is_total) return;
  add_observation();
  heading_ = row_;
}

bool total_finder::weigh_worded(const kept_row& row, const agreement& fit) {
  // The other columns may hold ratios or weighted means.
  const bool is_sure =
      is_beyond_chance({.chance = fit.chance}, worded_) && (fit.sums > 0 || fit.is_mostly_right());
  if (!is_sure && !fit.is_mostly_right()) return false;
  (is_sure ? found_ : agreeing_).push_back(row.place);
  least_chance_ = std::min(least_chance_, fit.chance);
  return true;
}

void total_finder::add_observation() {
  if (all_.rows() == 0) first_ = row_;
  if (row_.size > largest_.size) largest_ = row_;
  all_.add(row_.values);
}

void total_finder::end_group(bool had_total) {
  if (heading_) weigh_worded(*heading_, group_.compare(heading_->values, 2));
  if (had_total) last_total_ = row_.place.row;
  heading_.reset();
  group_ = {};
}

/// A total of all the others may stand anywhere, and is then the largest row. A mean may come first.
void total_finder::finish() {
  if (all_.rows() == 0) return;
  end_group(false);
  for (const kept_row* row : {&first_, &largest_}) {
    const agreement fit = all_.without(row->values).compare(row->values, 3);
    if (is_beyond_chance(fit) && (row == &first_ || (fit.sums > fit.means && row->place != row_.place)))
      found_.push_back(row->place);
  }
  if (ends_in_statistics()) found_.insert(found_.end(), run_.begin(), run_.end());
}

bool total_finder::ends_in_statistics() const {
  return run_weight_ >= 2 && run_.front().row > 0 && run_.front().row <= last_filled_ &&
         run_.back().row >= last_filled_;
}

std::vector<row_place> total_finder::found() const {
  std::vector<row_place> rows = found_;
  const index_t agreeing = std::ssize(agreeing_);
  if (2 * (agreeing + std::ssize(found_)) > worded_ && least_chance_ * static_cast<double>(agreeing) <= 0.25)
    rows.insert(rows.end(), agreeing_.begin(), agreeing_.end());
  std::ranges::sort(rows, {}, &row_place::row);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

bool total_finder::has_doubt(const total_finder& sample, index_t all_rows, bool starts_file,
                             bool ends_file) const {
  const auto could_be = [&](const kept_row& row) {
    return sample.all_.could_be_summed_up_by(row.values, all_rows);
  };
  return sample.all_.rows() < 2 || worded_ > 0 || could_be(largest_) || (starts_file && could_be(first_)) ||
         (ends_file && (could_be(row_) || ends_in_statistics()));
}

}  // namespace paraxis::detail
