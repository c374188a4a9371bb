#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "paraxis/algorithms/pca_metric.hpp"
#include "paraxis/core/number.hpp"

namespace paraxis::detail {

/// The variance, in working units, that storing a table can give to an axis that truly has none. A value is
/// rounded in proportion to its distance from zero, and centring leaves that error as it is: so a column
/// that is the sum of two others, near 1000, misses it by 1e-13.
class input_rounding {
 public:
  input_rounding(const column_summary& moments, const pca_metric& metric, double epsilon)
      : by_column_(moments.columns.size()), freedom_(static_cast<double>(moments.rows - 1)) {
    // A column that varies at all is not constant, so only an axis along which columns cancel is suspect.
    constexpr double largest_share = 0.01;
    for (index_t col = 0; col < std::ssize(by_column_); ++col) {
      const column_moment& column = moments.columns[col];
      const double variance =
          std::min(squared(epsilon * (column.origin + column.offset)), largest_share * column.mean_square);
      by_column_[col] = variance * squared(metric.working_factors()[col]);
      total_ += by_column_[col];
    }
  }

  /// Neither of the two below is more.
  [[nodiscard]] double total() const { return total_; }

  [[nodiscard]] double along(std::span<const double> axis) const {
    return std::inner_product(axis.begin(), axis.end(), by_column_.begin(), 0.0, std::plus(),
                              [](double entry, double variance) { return entry * entry * variance; });
  }

  /// Among few rows, an axis gathers the errors of all the columns that the axes before it do not account
  /// for.
  [[nodiscard]] double gathered_after(index_t axes) const {
    std::vector<double> ascending = by_column_;
    std::ranges::sort(ascending);
    return std::accumulate(ascending.begin(), ascending.end() - axes, 0.0) / freedom_;
  }

 private:
  std::vector<double> by_column_;
  double freedom_;
  double total_ = 0;
};

}  // namespace paraxis::detail
