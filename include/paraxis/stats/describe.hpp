#pragma once

#include <Eigen/Core>
#include <utility>

#include "paraxis/primitives/reductions/column_moments.hpp"
#include "paraxis/primitives/correlation/covariance.hpp"
#include "paraxis/primitives/reductions/missing.hpp"
#include "paraxis/primitives/quantiles/quantiles.hpp"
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

inline void note_constant_columns(const column_summary& summary, column_statistics& found) {
  warning constant{warning_kind::constant_columns,
                   "constant columns have no correlations, and 0 stands in for them"};
  for (index_t col = 0; col < std::ssize(summary.columns); ++col) {
    if (summary.columns[col].minimum == summary.columns[col].maximum) constant.columns.push_back(col);
  }
  if (!constant.columns.empty()) found.warnings.push_back(std::move(constant));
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
  if (options.correlation) note_constant_columns(summary, found);
  return found;
}

/// For a table in one piece.
template <class T, order_kernels<T> K>
column_statistics describe_present_cells(const site<K>& where, const weighted_rows<T>& rows,
                                         const describe_options& options) {
  require(where.ranks.is_alone(), "skip_missing cannot share a table among ranks");
  const K& k = where.k;
  const weighting weights = weigh_table(k, rows.values, rows.weights);
  variance_correction(weights.total, options.ddof);
  const resident<T> x(k, rows.values);
  const index_t cols = rows.values.cols;
  column_statistics found{weights.rows.positive, weights.total};
  Eigen::MatrixXd figures = Eigen::MatrixXd::Zero(cols, 7);
  warning too_few{warning_kind::too_few_rows,
                  "some columns have too few values for a deviation, and 0 stands in"};
  for_present_cells(
      k, x.ref(), weights, [&](index_t first, const matrix_ref<const T>& cells, const weighting& own) {
        require(cells.rows > 0, "column ", first, " (counting from 0) has no value");
        const column_moments<double> moments =
            moments_from(summarize_columns(k, cells, own, options.progress));
        const bool has_deviation = exceeds_ddof(own.total, options.ddof);
        if (!has_deviation) too_few.columns.push_back(first);
        figures.middleRows(first, cells.cols) << moments.mean(),
            has_deviation ? moments.deviation(options.ddof) : Eigen::VectorXd::Zero(cells.cols).eval(),
            moments.minimum(), find_quantiles(k, cells, own, {0.25, 0.5, 0.75}, options.progress).transpose(),
            moments.maximum();
      });
  index_t place = 0;
  for (Eigen::VectorXd* figure : {&found.mean, &found.deviation, &found.minimum, &found.lower_quartile,
                                  &found.median, &found.upper_quartile, &found.maximum})
    *figure = figures.col(place++);
  if (!too_few.columns.empty()) found.warnings.push_back(std::move(too_few));
  if (!options.correlation) return found;

  const buffer<T> filled = k.template allocate<T>(rows.values.rows, cols, column_major);
  write_filled(k, x.ref(), {found.mean.begin(), found.mean.end()}, filled.ref());
  table_parts table(where, weighted_rows<T>{filled.cref(), rows.weights}, {});
  note_constant_columns(correlate(table, options.progress, found.correlation), found);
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
    if (options.skip_missing) return detail::describe_present_cells(where, rows, options);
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
    detail::require(!options.skip_missing, "skip_missing takes a matrix, not a source");
    detail::table_parts table(where, source, detail::selection_needs<T>(where, source.cols));
    table.hold_if_it_fits({options.progress, "reading"});
    detail::require(table.can_be_read_again(),
                    "the rows do not fit in memory, and quartiles need them more than once");
    return detail::describe_table(table, options);
  });
}

}  // namespace paraxis
