#include "column_sums.hpp"

#include <algorithm>
#include <cmath>

namespace paraxis::detail {

double printed_unit(double value, double unit) {
  const double size = std::abs(value);
  while (std::abs(size - unit * std::nearbyint(size / unit)) > 1e-14 * size && unit > 1e-300) unit /= 10;
  return unit;
}

double column_sums::sum::deviation() const {
  return std::sqrt(std::max(squares / count - mean() * mean(), 0.0));
}

double column_sums::sum::chance_of(double x, double window, double unit, bool is_mean) const {
  if (x == 2 * last && count >= 4)
    return 1;  // In a series that doubles, every row is the sum of the earlier.
  const double spread = std::max(deviation(), unit / 2);
  const double tail =
      is_mean ? 1 : 1 + std::pow((x - mean()) / spread, 2);  // Cauchy's, since tails are often heavy.
  return std::min(window / spread / tail, 1.0);
}

void column_sums::add(std::span<const double> row, int times) {
  rows_ += times;
  for (std::size_t col = 0; col < row.size(); ++col) {
    const double x = row[col];
    sum& s = sums_[col];
    if (std::isfinite(x))
      s = {s.total + times * x, s.squares + times * x * x, s.count + times, s.terms + (x != 0 ? times : 0),
           x};
  }
}

void column_sums::add(const column_sums& later) {
  rows_ += later.rows_;
  std::ranges::transform(sums_, later.sums_, sums_.begin(), [](const sum& a, const sum& b) {
    return sum{a.total + b.total, a.squares + b.squares, a.count + b.count, a.terms + b.terms, b.last};
  });
}

column_sums column_sums::of_many(const matrix_view<const double, host_space>& values, index_t first,
                                 index_t end, index_t step) {
  std::vector<double> row(ceil_div(values.cols(), step));
  std::vector<double> totals(row.size());
  std::vector<index_t> missing(row.size());
  const index_t gap = values.order() == row_major ? step : step * values.stride();
  column_sums sums(row.size());
  for (index_t i = first; i < end; ++i) {
    const double* cells = &values(i, 0);
    for (index_t col = 0; col < std::ssize(row); ++col) {
      const double x = cells[col * gap];
      if (std::isfinite(x)) {
        totals[col] += x;
      } else {
        ++missing[col];
      }
    }
    if ((i - first) % 61 != 0) continue;
    for (index_t col = 0; col < std::ssize(row); ++col) row[col] = cells[col * gap];
    sums.add(row);
  }
  sums.rows_ = end - first;
  for (std::size_t col = 0; col < row.size(); ++col) {
    sum& s = sums.sums_[col];
    const double variance = s.count > 0 ? std::pow(s.deviation(), 2) : 0;
    const auto count = static_cast<double>(sums.rows_ - missing[col]);
    s = {totals[col], count * variance + totals[col] * totals[col] / std::max(count, 1.0), count, count,
         s.last};
  }
  return sums;
}

agreement column_sums::compare(std::span<const double> row, std::span<const double> units,
                               index_t fewest_terms) const {
  agreement found;
  for (std::size_t col = 0; col < row.size(); ++col) {
    const double x = row[col];
    const sum& others = sums_[col];
    if (!std::isfinite(x) || others.count == 0) continue;
    // A spreadsheet adds exact values, and then prints each of them rounded.
    const double rounding = units[col] * std::min(others.count / 2, std::sqrt(others.count));
    const double from_sum = std::abs(x - others.total);
    const double from_mean = std::abs(x - others.mean());
    const auto fits = [&](double own_rounding) {
      const double slack = own_rounding + 5e-6 * std::abs(x);
      return std::pair(from_sum <= rounding + slack, from_mean <= rounding / others.count + slack);
    };
    // The widest rounding settles most cells, and spares finding their own.
    const double own = fits(0.5) == std::pair(false, false) ? 0 : printed_unit(x) / 2;
    const auto [is_sum, is_mean] = fits(own);
    if (x == 0 && (is_sum || is_mean)) continue;
    if ((!is_sum && !is_mean) || others.terms < static_cast<double>(fewest_terms)) {
      ++found.misfits;
      continue;
    }
    ++(is_mean ? found.means : found.sums);
    found.exact_sums += from_sum < units[col] / 2 + 5e-6 * std::abs(x) ? 1 : 0;
    const double window = 2 * ((is_mean ? from_mean : from_sum) + own + 1e-7 * std::abs(x));
    found.chance *= others.chance_of(x, window, units[col], is_mean);
  }
  return found;
}

bool column_sums::could_be_summed_up_by(std::span<const double> row, index_t all_rows) const {
  agreement found;
  for (std::size_t col = 0; col < row.size(); ++col) {
    const double from_mean = std::abs(row[col] - sums_[col].mean());
    const double spread = sums_[col].deviation();
    if (!(from_mean > 0)) continue;
    const bool is_far = from_mean > spread * std::max(std::sqrt(static_cast<double>(all_rows)) / 8, 2.0);
    ++(is_far ? found.sums : from_mean < spread / 2 ? found.means : found.misfits);
  }
  return found.is_convincing();
}

}  // namespace paraxis::detail
