#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "paraxis/pca/metric.hpp"
#include "paraxis/pca/options.hpp"
#include "paraxis/svd/spectrum.hpp"

namespace paraxis::detail {

/// Decides from the variances, in working units, how many axes to keep, the rank, and whether a Gram matrix
/// was accurate enough.
class pca_rules {
 public:
  /// `epsilon` is that of the table's scalar type.
  pca_rules(const column_summary& moments, const pca_metric& metric, const pca_options& options,
            double epsilon)
      : components_(options.components),
        variance_share_(options.variance_share),
        total_(metric.working_total()),
        tolerance_(epsilon < std::numeric_limits<float>::epsilon() ? variance_tolerance<double>
                                                                   : variance_tolerance<float>) {
    const index_t cols = std::ssize(moments.columns);
    axes_ = std::min(moments.rows - 1, cols);
    possible_ = std::min<index_t>(moments.rows - 1, cols - std::ssize(metric.constant_columns()));
    highest_rank_ = possible_;
    const double rounding =
        static_cast<double>(std::max(moments.rows, cols)) * std::numeric_limits<double>::epsilon();
    cut_ = rank_cut(moments.rows, cols, epsilon, options.rank_tolerance);
    if (options.metric && !options.rank_tolerance) cut_ = std::max(cut_, rounding * metric.cancellation());
    // By the narrowest column, since a tall QR keeps each column's digits however small it is.
    noise_ = metric.narrowest() * std::min(cut_, rounding) * std::min(cut_, rounding);
  }

  /// The highest rank that the shape and the constant columns allow.
  [[nodiscard]] index_t possible() const { return possible_; }

  /// Rules out this axis and those after it, whatever their variances.
  void limit_rank(index_t axes) { highest_rank_ = axes; }

  /// Zeroes the variances that centring or a constant column rules out, and those that only rounding made.
  void tidy(std::vector<double>& variances) const {
    for (index_t i = 0; i < std::ssize(variances); ++i) {
      if (i >= possible_ || variances[i] <= noise_) variances[i] = 0;
    }
  }

  [[nodiscard]] index_t rank(const std::vector<double>& variances) const {
    return count_above(variances, cut(variances));
  }

  /// The rank, counting only variances above a Gram matrix's noise.
  [[nodiscard]] index_t rank(const std::vector<double>& variances, const gram_accuracy& accuracy) const {
    return count_above(variances, cut(variances) + accuracy.noise * total_);
  }

  [[nodiscard]] index_t kept(const std::vector<double>& variances) const {
    if (!variance_share_) return components_.value_or(axes_);
    const index_t most = std::max<index_t>(rank(variances), 1);
    if (*variance_share_ == 1) return most;
    // Against the variances' own sum, and with a margin, so that a share met exactly is met despite rounding.
    double wanted = 0;
    for (const double variance : variances) wanted += variance;
    if (std::ssize(variances) < possible_) wanted = total_;
    wanted *= *variance_share_ * (1 - 1e-14);
    index_t count = 1;
    for (double held = variances.front(); count < most && held < wanted; ++count) held += variances[count];
    return count;
  }

  /// The kept axes, but for those that the shape or a constant column leaves without variance.
  [[nodiscard]] index_t varying(const std::vector<double>& variances) const {
    return std::min(kept(variances), possible_);
  }

  /// Whether the kept variances are accurate and the rank is beyond doubt.
  [[nodiscard]] bool settled_by(const std::vector<double>& variances, const gram_accuracy& accuracy) const {
    const index_t rank_at_most = count_above(variances, cut(variances) - accuracy.noise * total_);
    return accuracy.within(tolerance_).resolves(variances, varying(variances)) &&
           rank(variances, accuracy) == rank_at_most;
  }

  /// The variance at or below which an axis is null.
  [[nodiscard]] double cut(const std::vector<double>& variances) const {
    return variances.front() * cut_ * cut_;
  }

 private:
  [[nodiscard]] index_t count_above(const std::vector<double>& variances, double level) const {
    const auto end = variances.begin() + std::min<index_t>(highest_rank_, std::ssize(variances));
    return std::count_if(variances.begin(), end, [&](double variance) { return variance > level; });
  }

  std::optional<index_t> components_;
  std::optional<double> variance_share_;
  double total_;
  double tolerance_;
  index_t axes_;
  index_t possible_;
  index_t highest_rank_;
  double cut_;    // As a share of the first deviation.
  double noise_;  // A variance up to this is reported as 0.
};

}  // namespace paraxis::detail
