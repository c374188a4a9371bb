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
#include "paraxis/stats/limits.hpp"

// Defines what limits.hpp declares. Only this file includes Boost.
namespace paraxis::detail {

template <class Distribution>
double upper_quantile(const Distribution& distribution, double alpha) {
  return quantile(boost::math::complement(distribution, alpha));
}

PARAXIS_INLINE double chi_squared_limit(double degrees, double alpha) {
  return upper_quantile(boost::math::chi_squared(degrees), alpha);
}

PARAXIS_INLINE double fitted_distance_limit(double axes, double rows, double alpha) {
  if (axes == 0 || rows <= axes + 1) return std::numeric_limits<double>::infinity();
  return (rows - 1) * upper_quantile(boost::math::beta_distribution(axes / 2, (rows - axes - 1) / 2), alpha);
}

PARAXIS_INLINE double new_distance_limit(double axes, double rows, double alpha) {
  if (axes == 0 || rows <= axes) return std::numeric_limits<double>::infinity();
  return axes * (rows + 1) / (rows - axes) * upper_quantile(boost::math::fisher_f(axes, rows - axes), alpha);
}

PARAXIS_INLINE double grubbs_limit(index_t rows, double alpha) {
  const auto n = static_cast<double>(rows);
  return std::sqrt(fitted_distance_limit(1, n, alpha / n) * (n - 1) / n);
}

PARAXIS_INLINE double dixon_tail(index_t rows, double ratio) {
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

PARAXIS_INLINE double dixon_limit(index_t rows, double alpha) {
  const auto excess = [&](double ratio) { return dixon_tail(rows, ratio) - alpha / 2; };
  return boost::math::tools::bisect(excess, 0.0, 1.0, boost::math::tools::eps_tolerance<double>(30)).second;
}

}  // namespace paraxis::detail
