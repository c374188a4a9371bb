#pragma once

#include <Eigen/Core>
#include <utility>

#include "paraxis/primitives/column_moments.hpp"
#include "paraxis/primitives/covariance.hpp"
#include "paraxis/primitives/quantiles.hpp"
#include "paraxis/stats/column_statistics.hpp"
#include "paraxis/stats/describe_options.hpp"

namespace paraxis {
namespace detail {

/// The moments come with the correlations, from the same pass.
template <class T, product_kernels<T> K>
column_summary correlate(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                         const progress_callback& progress, Eigen::MatrixXd& correlation) {
  row_summary summary = summarize_scatter(k, x, weights, precision::full, progress);
  scale_to_pairs(k, summary, pair_statistic::correlation);
  correlation = eigen_matrix<Eigen::MatrixXd>(x.cols, x.cols);
  k.copy(summary.matrix.cref(), eigen_ref(correlation));
  return std::move(summary.moments);
}

inline std::vector<index_t> constant_columns_of(const column_summary& summary) {
  std::vector<index_t> constant;
  for (index_t col = 0; col < std::ssize(summary.columns); ++col) {
    if (summary.columns[col].minimum == summary.columns[col].maximum) constant.push_back(col);
  }
  return constant;
}

template <class T, order_kernels<T> K>
column_statistics describe_table(const K& k, const matrix_ref<const T>& table,
                                 const describe_options& options) {
  const weighting weights = weigh_table(k, table, ref_of(options.weights));
  variance_correction(weights.total, options.ddof);
  column_statistics found{weights.rows.positive, weights.total};
  const column_summary summary = options.correlation
                                     ? correlate(k, table, weights, options.progress, found.correlation)
                                     : summarize_columns(k, table, weights, options.progress);
  const column_moments<double> moments(summary);
  found.mean = moments.mean();
  found.deviation = moments.deviation(options.ddof);
  found.minimum = moments.minimum();
  found.maximum = moments.maximum();

  const Eigen::MatrixXd quartiles = find_quantiles(k, table, weights, {0.25, 0.5, 0.75}, options.progress);
  found.lower_quartile = quartiles.row(0);
  found.median = quartiles.row(1);
  found.upper_quartile = quartiles.row(2);
  if (auto constant = constant_columns_of(summary); options.correlation && !constant.empty()) {
    found.warnings.push_back({warning_kind::constant_columns,
                              "constant columns have no correlations, and 0 stands in for them",
                              std::move(constant)});
  }
  return found;
}

}  // namespace detail

/// Each column's mean, deviation, extremes and quartiles, and the correlations, in double for any table.
template <class Backend, detail::matrix_input X>
column_statistics describe(const Backend& backend, const X& x, const describe_options& options = {}) {
  const detail::input<detail::scalar_of<X>, Backend> table(x);
  return detail::describe_table(detail::backend_traits<Backend>::kernels(backend), table.ref(), options);
}

}  // namespace paraxis
