#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "paraxis/core/number.hpp"
#include "paraxis/pca/metric.hpp"

namespace paraxis::detail {

/// The variance, in working units, that storing a table can give to an axis that truly has none. A value is
/// rounded in proportion to its distance from zero, and centring leaves that error as it is: so a column
/// that is the sum of two others, near 1000, misses it by 1e-13.
///
/// Every value is taken to be off by half a unit in its last place. The largest singular value of such errors
/// is about the norm of a column of them plus that of a row.
class input_rounding {
 public:
  input_rounding(const column_summary& moments, const pca_metric& metric, double epsilon)
      : by_column_(moments.columns.size()), freedom_(static_cast<double>(moments.rows - 1)) {
    // Caps the error at a fraction of the column's deviation, so that only an axis along which columns cancel
    // can be put down to rounding.
    constexpr double largest_share = 0.1;
    for (index_t col = 0; col < std::ssize(by_column_); ++col) {
      const column_moment& column = moments.columns[col];
      const double deviation = std::sqrt(column.mean_square);
      const double unit = epsilon * power_of_two_within(std::abs(column.origin + column.offset) + deviation);
      by_column_[col] =
          squared(std::min(unit / 2, largest_share * deviation) * metric.working_factors()[col]);
      ceiling_ += 4 * by_column_[col];
    }
  }

  /// An upper bound on every `limit`.
  [[nodiscard]] double ceiling() const { return ceiling_; }

  /// For the axis at this place in the order. Without its `direction`, the limit is lower.
  [[nodiscard]] double limit(index_t axis, std::span<const double> direction = {}) const {
    const double along =
        std::inner_product(direction.begin(), direction.end(), by_column_.begin(), 0.0, std::plus(),
                           [](double entry, double variance) { return entry * entry * variance; });
    return squared(std::sqrt(along) + std::sqrt(left_after(axis) / freedom_));
  }

 private:
  /// Each of the axes before may have taken up one column's errors.
  [[nodiscard]] double left_after(index_t axes) const {
    std::vector<double> errors = by_column_;
    std::ranges::nth_element(errors, errors.begin() + axes, std::greater());
    return std::accumulate(errors.begin() + axes, errors.end(), 0.0);
  }

  std::vector<double> by_column_;
  double freedom_;
  double ceiling_ = 0;
};

}  // namespace paraxis::detail
