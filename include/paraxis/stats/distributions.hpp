#pragma once

#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <limits>
#include <numbers>

#include "paraxis/core/error.hpp"
#include "paraxis/core/index.hpp"

// The limits that normal data exceed with chance `alpha`. Only this file includes Boost.
namespace paraxis::detail {

inline void require_alpha(double alpha) {
  require(alpha >= 1e-100 && alpha < 1, "alpha is a chance above 0 and below 1, such as 0.05, not ", alpha);
}

template <class Distribution>
double upper_quantile(const Distribution& distribution, double alpha) {
  return quantile(boost::math::complement(distribution, alpha));
}

inline double chi_squared_limit(double degrees, double alpha) {
  return upper_quantile(boost::math::chi_squared(degrees), alpha);
}

/// For the squared Mahalanobis distance, by a covariance that divides by `rows`, of one of those rows.
inline double fitted_distance_limit(double axes, double rows, double alpha) {
  if (axes == 0 || rows <= axes + 1) return std::numeric_limits<double>::infinity();
  return (rows - 1) * upper_quantile(boost::math::beta_distribution(axes / 2, (rows - axes - 1) / 2), alpha);
}

/// The same for a row that had no part in the mean and covariance.
inline double new_distance_limit(double axes, double rows, double alpha) {
  if (axes == 0 || rows <= axes) return std::numeric_limits<double>::infinity();
  return axes * (rows + 1) / (rows - axes) * upper_quantile(boost::math::fisher_f(axes, rows - axes), alpha);
}

/// In sample deviations, for the value furthest from the mean on either side.
inline double grubbs_limit(index_t rows, double alpha) {
  const auto n = static_cast<double>(rows);
  return std::sqrt(fitted_distance_limit(1, n, alpha / n) * (n - 1) / n);
}

/// The chance that the gap below the largest of `rows` values exceeds `ratio` of their range. It integrates,
/// over the least value and the range, the chance that all the others stay below the gap.
inline double dixon_tail(index_t rows, double ratio) {
  using rule = boost::math::quadrature::gauss<double, 30>;
  const auto n = static_cast<double>(rows);
  const auto cumulative = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
  const auto given_least = [&](double least) {
    const auto density = [&](double range) {
      const double largest = least + range;
      return std::exp(-(least * least + largest * largest) / 2) *
             std::pow(cumulative(largest - ratio * range) - cumulative(least), n - 2);
    };
    return rule::integrate(density, 0.0, 6.0) + rule::integrate(density, 6.0, 14.0);
  };
  return n * (n - 1) / (2 * std::numbers::pi) *
         (rule::integrate(given_least, -8.0, -1.0) + rule::integrate(given_least, -1.0, 6.0));
}

/// For Dixon's Q at either end.
inline double dixon_limit(index_t rows, double alpha) {
  const auto excess = [&](double ratio) { return dixon_tail(rows, ratio) - alpha / 2; };
  return boost::math::tools::bisect(excess, 0.0, 1.0, boost::math::tools::eps_tolerance<double>(30)).second;
}

}  // namespace paraxis::detail
