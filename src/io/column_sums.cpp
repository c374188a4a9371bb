#include "column_sums.hpp"

#include <algorithm>
#include <cmath>

namespace paraxis::detail {
namespace {

constexpr double six_digits = 5e-6;  // Relative. Many programs print no more.

/// The last printed place of a number, such as 0.01, and at most `unit`. Eight digits are enough.
double printed_unit(double value, double unit = 1) {
  const double size = std::abs(value);
  while (std::abs(size - unit * std::rint(size / unit)) > 1e-14 * size && unit > 1e-7 * size) unit /= 10;
  return unit;
}

}  // namespace

double column_sums::sum::deviation() const {
  return std::sqrt(std::max(squares / count - mean() * mean(), 0.0));
}

void column_sums::sum::compare(double x, int fewest_terms, agreement& found) const {
  // A spreadsheet adds exact values, and then prints each of them rounded.
  const double rounding = unit * std::min(count / 2, std::sqrt(count));
  const double own_rounding = printed_unit(x) / 2;
  const double slack = own_rounding + six_digits * std::abs(x);
  const bool is_mean = std::abs(x - mean()) <= rounding / count + slack;
  const double distance = std::abs(x - (is_mean ? mean() : total));
  const bool fits = is_mean || distance <= rounding + slack;
  if (fits && x == 0) return;
  if (!fits || terms < fewest_terms) {
    ++found.misfits;
    return;
  }
  ++(is_mean ? found.means : found.sums);
  if (x == 2 * last && count >= 4) return;  // In a series that doubles, every row is the sum of the earlier.
  const double window = 2 * (distance + own_rounding + 1e-7 * std::abs(x));
  const double spread = std::max(deviation(), unit / 2);
  const double tail = is_mean ? 1 : 1 + std::pow((x - mean()) / spread, 2);  // Cauchy's: tails may be heavy.
  found.chance *= std::min(window / spread / tail, 1.0);
}

void column_sums::add(std::span<const double> row, index_t step, double times) {
  if (sums_.empty()) sums_.resize(ceil_div(std::ssize(row), step));
  for (index_t col = 0; rows_ < 32 && col < std::ssize(sums_); ++col)
    sums_[col].unit = printed_unit(row[col * step], sums_[col].unit);
  rows_ += static_cast<index_t>(times);
  for (index_t col = 0; col < std::ssize(sums_); ++col) {
    const double x = row[col * step];
    if (!std::isfinite(x)) continue;
    sum& s = sums_[col];
    s.total += times * x;
    s.squares += times * x * x;
    s.count += times;
    s.terms += x != 0 ? times : 0;
    s.last = x;
  }
}

void column_sums::add(const column_sums& later) {
  rows_ += later.rows_;
  sums_.resize(later.sums_.size());
  std::ranges::transform(sums_, later.sums_, sums_.begin(), [](const sum& a, const sum& b) {
    const double unit = std::min(a.unit, b.unit);
    return sum{a.total + b.total, a.squares + b.squares, a.count + b.count, a.terms + b.terms, b.last, unit};
  });
}

column_sums column_sums::without(std::span<const double> row) const {
  column_sums others = *this;
  others.add(row, 1, -1);
  return others;
}

agreement column_sums::compare(std::span<const double> row, int fewest_terms, bool needs_all) const {
  agreement found;
  for (std::size_t col = 0; col < sums_.size(); ++col) {
    if (std::isfinite(row[col]) && sums_[col].count > 0) sums_[col].compare(row[col], fewest_terms, found);
    if (needs_all && found.misfits > 0) return {.misfits = 1};
  }
  return found;
}

bool column_sums::has_exact_sum(std::span<const double> row, bool is_included) const {
  const auto differs = [times = is_included ? 2 : 1](const sum& s, double x) {
    return x == 0 || !(std::abs(times * x - s.total) < s.unit / 2 + six_digits * std::abs(x));
  };
  return !std::equal(sums_.begin(), sums_.end(), row.begin(), differs);
}

bool column_sums::could_be_summed_up_by(std::span<const double> row, index_t all_rows) const {
  const double far = std::max(std::sqrt(static_cast<double>(all_rows)) / 8, 2.0);
  agreement found;
  for (std::size_t col = 0; col < std::min(row.size(), sums_.size()); ++col) {
    const double spreads = std::abs(row[col] - sums_[col].mean()) / sums_[col].deviation();
    if (spreads > 0) ++(spreads > far ? found.sums : spreads < 0.5 ? found.means : found.misfits);
  }
  return found.is_convincing();
}

}  // namespace paraxis::detail
