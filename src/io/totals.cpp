#include "totals.hpp"

#include <cmath>

#include "pieces.hpp"

namespace paraxis::detail {
namespace {

constexpr index_t most_compared = 64;    // Columns, evenly spread.
constexpr index_t longest_group = 4096;  // That a row without a word is compared with, in mid-table.
constexpr index_t closing_rows = 8;

const matrix_view<const double, host_space>& numbers_of(const table_data& piece) {
  return std::get<io::shared_matrix<double>>(piece.values).view;
}

/// Three columns are enough to pick out a total.
double size_of(const matrix_view<const double, host_space>& values, index_t row) {
  double size = 0;
  for (const index_t col : {index_t{0}, values.cols() / 2, values.cols() - 1})
    size += std::isfinite(values(row, col)) ? std::abs(values(row, col)) : 0;
  return size;
}

/// `tries` is how many other rows had the same opportunity.
bool is_beyond_chance(const agreement& fit, index_t tries = 0) {
  return fit.is_convincing() && fit.chance * std::pow(tries + 1, 2) <= 2e-3;
}

}  // namespace

void total_finder::take(const table_data& piece, index_t row, kept_row& to) const {
  const auto& values = numbers_of(piece);
  to.place = {before_.row + row, before_.number + piece.numbers[row]};
  to.size = size_of(values, row);
  to.values.resize(units_.size());
  for (index_t col = 0; col < std::ssize(units_); ++col) to.values[col] = values(row, col * step_);
}

void total_finder::add(const table_data& piece, bool is_last) {
  const index_t rows = piece.numbers.size();
  const index_t cols = numbers_of(piece).cols();
  if (cols == 0) return;
  if (units_.empty()) {
    step_ = ceil_div(cols, most_compared);
    units_.assign(ceil_div(cols, step_), 1);
    all_ = group_ = column_sums(units_.size());
  }
  before_.number = piece.origin.numbers_within_part;
  const std::vector<worded_row> worded = find_worded_rows(piece, threads_);
  auto next = worded.begin();
  for (index_t row = 0; row < rows; ++row) {
    next = std::find_if(next, worded.end(),
                        [&](const worded_row& at) { return at.says_summary && at.row >= row; });
    // By now the word is plainly a category's.
    if (worded_ > 256 + 4 * std::ssize(found_) + 4 * std::ssize(agreeing_)) next = worded.end();
    if (before_.row + row - last_total_ > longest_group) {
      const index_t end = std::min(next == worded.end() ? rows : next->row, rows - closing_rows);
      if (end > row) add_ordinary(piece, std::exchange(row, end), end);
    }
    take(piece, row, row_);
    examine(next != worded.end() && next->row == row, is_last && row == rows - 1);
  }
  for (const worded_row& at : worded) {
    if (at.statistic >= 0) closing_.add(at, {before_.row + at.row, before_.number + piece.numbers[at.row]});
  }
  before_.row += rows;
  if (is_last) finish();
}

void total_finder::add_ordinary(const table_data& piece, index_t first, index_t end) {
  const auto& values = numbers_of(piece);
  const auto add_block = [&](index_t from, index_t to) {
    std::pair largest(-1.0, first);
    for (index_t row = first + from; row < first + to; ++row)
      largest = std::max(largest, {size_of(values, row), row});
    return std::pair(column_sums::of_many(values, first + from, first + to, step_), largest);
  };
  for (const auto& [sums, largest] : scan_blocks(end - first, threads_, add_block)) {
    all_.add(sums);
    group_.add(sums);
    if (largest.first > largest_.size) take(piece, largest.second, largest_);
  }
}

bool total_finder::sums_up_rows_above(bool says_summary, bool closes_table) {
  const index_t fewest_terms = says_summary ? 1 : 3;
  const agreement in_group = group_.compare(row_.values, units_, fewest_terms);
  const agreement in_all =
      all_.rows() > group_.rows() ? all_.compare(row_.values, units_, fewest_terms) : in_group;
  if (says_summary)
    return weigh_worded(row_,
                        in_group.is_mostly_right() || in_group.chance < in_all.chance ? in_group : in_all);
  // In mid-table, one very large row comes near the sums of those above it too easily.
  const auto convinces = [&](const agreement& fit) {
    if (closes_table) return is_beyond_chance(fit);
    return is_beyond_chance(fit, group_.rows()) && (fit.misfits == 0 || fit.exact_sums > 0);
  };
  return convinces(in_group) || convinces(in_all);
}

void total_finder::examine(bool says_summary, bool closes_table) {
  if (std::ranges::all_of(row_.values, [](double value) { return std::isnan(value); })) return;
  last_filled_ = row_.place.row;
  const bool is_total = sums_up_rows_above(says_summary, closes_table);
  worded_ += says_summary ? 1 : 0;
  if (is_total && !says_summary) found_.push_back(row_.place);
  if (is_total || says_summary) end_group();
  if (is_total) {
    last_total_ = row_.place.row;
    return;
  }
  for (std::size_t col = 0; all_.rows() < 32 && col < units_.size(); ++col)
    units_[col] = printed_unit(row_.values[col], units_[col]);
  if (all_.rows() == 0) first_ = row_;
  if (row_.size > largest_.size) largest_ = row_;
  all_.add(row_.values);
  if (says_summary) {
    heading_ = row_;
    return;
  }
  if (group_.rows() == 0) lead_ = row_;
  group_.add(row_.values);
  if (group_.rows() <= longest_group) look_for_lead_total();
}

/// As in a pivot table, where each subtotal stands above its rows.
void total_finder::look_for_lead_total() {
  below_lead_ = group_;
  below_lead_.add(lead_.values, -1);
  const agreement fit = below_lead_.compare(lead_.values, units_, 3);
  if (fit.exact_sums == 0 || !is_beyond_chance(fit, group_.rows())) return;
  found_.push_back(lead_.place);
  all_.add(lead_.values, -1);
  last_total_ = row_.place.row;
  end_group();
}

void total_finder::end_group() {
  if (heading_) weigh_worded(*heading_, group_.compare(heading_->values, units_, 2));
  heading_.reset();
  group_ = column_sums(units_.size());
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

/// A total of all the others may stand anywhere, and is then the largest row. A mean may come first.
void total_finder::finish() {
  if (all_.rows() == 0) return;
  end_group();
  for (const kept_row* row : {&first_, &largest_}) {
    column_sums others = all_;
    others.add(row->values, -1);
    const agreement fit = others.compare(row->values, units_, 3);
    if (is_beyond_chance(fit) &&
        (row == &first_ || (fit.sums > fit.means && row->place.row + 1 < before_.row)))
      found_.push_back(row->place);
  }
  for (const row_place& place : closing_.up_to(last_filled_)) found_.push_back(place);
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
    return sample.all_.rows() < 2 || sample.all_.could_be_summed_up_by(row.values, all_rows);
  };
  return !found_.empty() || worded_ > 0 || could_be(largest_) || (starts_file && could_be(first_)) ||
         (ends_file && (could_be(row_) || !closing_.up_to(last_filled_).empty()));
}

}  // namespace paraxis::detail
