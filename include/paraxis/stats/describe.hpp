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
column_summary correlate(table_parts<T, K>& table, const progress_callback& progress,
                         Eigen::MatrixXd& correlation) {
  const K& k = table.where().k;
  row_summary summary = summarize_scatter(table, false, progress);
  scale_to_pairs(k, summary, pair_statistic::correlation);
  correlation = eigen_matrix<Eigen::MatrixXd>(table.cols(), table.cols());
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
column_statistics describe_table(table_parts<T, K>& table, const describe_options& options) {
  column_statistics found;
  const column_summary summary = options.correlation ? correlate(table, options.progress, found.correlation)
                                                     : summarize_columns(table, options.progress);
  found.rows = summary.rows;
  found.weight = summary.weight;
  const column_moments<double> moments = moments_from(summary);
  found.mean = moments.mean();
  found.deviation = moments.deviation(options.ddof);
  found.minimum = moments.minimum();
  found.maximum = moments.maximum();

  const Eigen::MatrixXd quartiles = find_quantiles(table, summary, {0.25, 0.5, 0.75}, options.progress);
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
template <detail::any_backend Backend, detail::matrix_input X>
column_statistics describe(const Backend& backend, const X& x, const describe_options& options = {}) {
  using T = detail::scalar_of<X>;
  return detail::on_every_rank(backend, [&](const auto& where) {
    const detail::input<T, Backend> values(x);
    const detail::weighted_rows<T> rows{values.ref(), detail::ref_of(options.weights)};
    detail::table_parts table(where, rows, detail::selection_needs<T>(where, x.cols()));
    return detail::describe_table(table, options);
  });
}

/// Unless the rows fit in memory, exact quartiles read them again for each byte of a `T`.
template <detail::any_backend Backend, class T>
column_statistics describe(const Backend& backend, const row_source<T>& source,
                           const describe_options& options = {}) {
  return detail::on_every_rank(backend, [&](const auto& where) {
    detail::require(detail::ref_of(options.weights).index() == 0,
                    "a source's weights come with its rows, not in the options");
    detail::table_parts table(where, source, detail::selection_needs<T>(where, source.cols));
    table.hold_if_it_fits({options.progress, "reading"});
    detail::require(table.can_be_read_again(),
                    "the rows do not fit in memory, and quartiles need them more than once");
    return detail::describe_table(table, options);
  });
}

}  // namespace paraxis
