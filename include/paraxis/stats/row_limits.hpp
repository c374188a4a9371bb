#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "paraxis/core/scalar.hpp"
#include "paraxis/stats/limits.hpp"
#include "paraxis/stats/pca_interpretation.hpp"

// The limits of Hotelling's T squared and of the Q residual.
namespace paraxis::detail {

/// Box's scaled chi-squared, which has the mean and variance of Q: the sum of the left-out variances, and
/// twice that of their squares. Where the model lacks some of them, the residuals' own spread stands in,
/// within what the known variances allow.
inline double residual_limit(const pca_interpretation& found, double correction) {
  const row_set& rows = found.rows;
  const auto mean_of = [&](const auto& values) {
    return (rows.masses.array() > 0).select(rows.masses.array() * values, 0).sum() / rows.masses.sum();
  };
  const double left_out = mean_of(rows.q_residual.array()) * correction;
  if (left_out == 0 || !is_finite(left_out)) return left_out;

  const index_t kept = found.variances.size();
  const Eigen::VectorXd known = found.variances.tail(kept - found.axes()) / left_out;
  const double unknown = std::max(1 - known.sum(), 0.0);
  const auto unknown_axes = static_cast<double>(std::max<index_t>(found.variables.size() - kept, 1));
  const double least = known.squaredNorm() + unknown * unknown / unknown_axes;
  const double most = known.squaredNorm() + unknown * std::min(unknown, found.variances[kept - 1] / left_out);
  const double observed = mean_of((rows.q_residual.array() * correction / left_out - 1).square()) / 2;
  const double squares = std::min(std::max(std::min(observed, most), least), 1.0);
  return left_out * squares * chi_squared_limit(1 / squares, found.alpha);
}

/// Box's scaled chi-squared with the mean and variance of these residuals.
inline double limit_of_residuals(const Eigen::ArrayXd& residuals, const Eigen::ArrayXd& masses,
                                 double alpha) {
  const double mean = (masses * residuals).sum() / masses.sum();
  if (mean == 0 || !is_finite(mean)) return mean;
  const double spread = (masses * (residuals / mean - 1).square()).sum() / masses.sum();
  const double share = std::clamp(spread / 2, 1e-6, 1.0);
  return mean * share * chi_squared_limit(1 / share, alpha);
}

/// Whether overfitting, which brings the axes nearer to their own rows than to new ones, moves Q by a tenth
/// of its deviation.
inline bool favours_fitted_rows(index_t rows, index_t cols, index_t axes) {
  const auto k = static_cast<double>(axes + 1);
  return static_cast<double>(rows) < 200 * k * k + 15 * k * std::sqrt(static_cast<double>(cols));
}

/// `correction` takes a variance that divides by the total weight to the model's.
inline void set_limits(pca_interpretation& found, index_t live_axes, double correction) {
  const auto axes = static_cast<double>(live_axes);
  const Eigen::VectorXd& masses = found.rows.masses;
  const double rows = std::max(masses.sum(), static_cast<double>((masses.array() > 0).count()));
  found.rows.t_squared_limit = fitted_distance_limit(axes, rows, found.alpha) / correction;
  found.supplementary_rows.t_squared_limit = new_distance_limit(axes, rows, found.alpha) / correction;
  found.rows.q_residual_limit = found.supplementary_rows.q_residual_limit = residual_limit(found, correction);
}

}  // namespace paraxis::detail
