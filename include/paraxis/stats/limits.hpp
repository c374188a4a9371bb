#pragma once

#include "paraxis/core/config.hpp"
#include "paraxis/core/error.hpp"

// Critical values: the limits that normal data exceed with probability `alpha`.
namespace paraxis::detail {

inline void require_alpha(double alpha) {
  require(alpha >= 1e-100 && alpha < 1, "alpha is a chance above 0 and below 1, such as 0.05, not ", alpha);
}

double chi_squared_limit(double degrees, double alpha);

/// For the squared Mahalanobis distance, by a covariance that divides by `rows`, of one of those rows.
double fitted_distance_limit(double axes, double rows, double alpha);

/// The same for a row that had no part in the mean and covariance.
double new_distance_limit(double axes, double rows, double alpha);

/// In sample deviations, for the value furthest from the mean on either side.
double grubbs_limit(index_t rows, double alpha);

/// The probability that the gap below the largest of `rows` values exceeds `ratio` of their range. It
/// integrates, over the least value and the range, the probability that all the others stay below the gap.
double dixon_tail(index_t rows, double ratio);

/// For Dixon's Q at either end.
double dixon_limit(index_t rows, double alpha);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/stats/distributions.hpp"
#endif
