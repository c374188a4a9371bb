#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "paraxis/pca/options.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"

namespace paraxis::detail {

/// How the options weigh the columns against each other. Decompositions work in units in which the widest
/// column's deviation is about 1, whatever the table's own are.
class pca_metric {
 public:
  pca_metric(const column_summary& moments, const pca_options& options)
      : working_factors_(moments.columns.size()),
        working_variances_(moments.columns.size()),
        maps_(moments.columns.size()) {
    const double correction = variance_correction(moments.weight, options.ddof);
    if (!options.standardize) coarsest_ = coarsest_prescale(moments);

    double widest = 0;
    for (index_t col = 0; col < std::ssize(maps_); ++col) {
      const column_moment& column = moments.columns[col];
      const double gain = options.column_weights.empty() ? 1 : std::sqrt(options.column_weights[col]);
      const double deviation = std::sqrt(column.mean_square * correction);
      const double divisor = options.standardize && deviation > 0 ? deviation : column.prescale;
      maps_[col] = column.centred(gain / divisor);
      if (deviation == 0) {
        constant_columns_.push_back(col);
        continue;
      }
      // A full metric's diagonal sets the working units too, but is no part of the maps.
      working_factors_[col] = (options.metric ? options.metric.gain(col) : gain) * (coarsest_ / divisor);
      widest = std::max(widest, deviation * working_factors_[col]);
    }

    if (widest > 0) unit_ = power_of_two_within(widest);
    for (index_t col = 0; col < std::ssize(maps_); ++col) {
      double& factor = working_factors_[col];
      factor = factor / unit_ * std::sqrt(correction);
      working_variances_[col] = moments.columns[col].mean_square * factor * factor;
      working_total_ += working_variances_[col];
      if (moments.columns[col].mean_square > 0) narrowest_ = std::min(narrowest_, working_variances_[col]);
    }
  }

  /// A full metric mixes the columns, after which their variances no longer add up to the total.
  void set_mixed_total(double total) {
    if (total > 0) cancellation_ = std::max(std::sqrt(working_total_ / total), 1.0);
    working_total_ = total;
  }

  /// How much that mixing magnified the columns' rounding errors, beside the total deviation.
  [[nodiscard]] double cancellation() const { return cancellation_; }

  /// Multipliers of the prescaled columns, whose mean products are then the covariances in working units.
  [[nodiscard]] const std::vector<double>& working_factors() const { return working_factors_; }
  [[nodiscard]] const std::vector<double>& working_variances() const { return working_variances_; }
  /// The least of those, among the columns that vary.
  [[nodiscard]] double narrowest() const { return narrowest_; }
  [[nodiscard]] double working_total() const { return working_total_; }
  [[nodiscard]] double deviation_of(double working_variance) const {
    return std::sqrt(working_variance) * unit_ / coarsest_;
  }
  [[nodiscard]] double variance_of(double working_variance) const {
    return working_variance * unit_ / coarsest_ * unit_ / coarsest_;
  }

  /// From the table to the centred, scaled values that scores are made of.
  [[nodiscard]] const std::vector<column_map>& maps() const { return maps_; }
  [[nodiscard]] const std::vector<index_t>& constant_columns() const { return constant_columns_; }

 private:
  static double coarsest_prescale(const column_summary& moments) {
    double coarsest = std::numeric_limits<double>::max();
    for (const column_moment& column : moments.columns) {
      if (column.mean_square > 0) coarsest = std::min(coarsest, column.prescale);
    }
    return coarsest;
  }

  std::vector<double> working_factors_;
  std::vector<double> working_variances_;
  std::vector<column_map> maps_;
  std::vector<index_t> constant_columns_;
  double working_total_ = 0;
  double cancellation_ = 1;
  double narrowest_ = std::numeric_limits<double>::max();
  // A working unit is unit_ / coarsest_, kept apart because that may be beyond a double's range.
  double unit_ = 1;
  double coarsest_ = 1;
};

}  // namespace paraxis::detail
