#pragma once

#include <array>
#include <utility>

#include "paraxis/primitives/correlation/summarize_parts.hpp"
#include "paraxis/primitives/quantiles/selection.hpp"
#include "paraxis/primitives/reductions/present_cells.hpp"
#include "paraxis/stats/describe_options.hpp"
#include "paraxis/stats/results.hpp"

// What `describe` finds.
namespace paraxis::detail {

/// The moments come with the correlations, from the same pass.
template <class T, table_blas_kernels<T> K>
column_summary correlate(table_parts<T, K>& table, const progress_callback& progress,
                         stored_matrix<double>& correlation) {
  const K& k = table.where().k;
  row_summary summary = summarize_scatter(table, false, progress);
  scale_to_pairs(k, summary, pair_statistic::correlation);
  correlation = stored_matrix<double>(table.cols(), table.cols());
  k.copy(summary.matrix.cref(), correlation.ref());
  return std::move(summary.moments);
}

inline void note_constant_columns(const column_summary& summary, column_figures& found) {
  warning constant{warning_kind::constant_columns,
                   "constant columns have no correlations, and 0 stands in for them"};
  for (index_t col = 0; col < std::ssize(summary.columns); ++col) {
    if (summary.columns[col].minimum == summary.columns[col].maximum) constant.columns.push_back(col);
  }
  if (!constant.columns.empty()) found.warnings.push_back(std::move(constant));
}

/// Fills the rows of `found` from `first` on. `correction` is the `variance_correction`.
inline void note_figures(const column_summary& summary, double correction,
                         const stored_matrix<double>& quartiles, index_t first, column_figures& found) {
  for (index_t col = 0; col < std::ssize(summary.columns); ++col) {
    const column_moment& column = summary.columns[col];
    const matrix_ref<double> quartile = quartiles.ref().middle_cols(col, 1);
    const std::array figures{column.mean(),  column.deviation(correction),
                             column.minimum, quartile(0, 0),
                             quartile(1, 0), quartile(2, 0),
                             column.maximum};
    for (index_t figure = 0; figure < column_figures::count; ++figure)
      found.by_column.ref()(first + col, figure) = figures[figure];
  }
}

template <class T, order_kernels<T> K>
column_figures describe_parts(table_parts<T, K>& table, const describe_options& options) {
  column_figures found{.by_column = {table.cols(), column_figures::count}};
  const column_summary summary = options.correlation ? correlate(table, options.progress, found.correlation)
                                                     : summarize_columns(table, options.progress);
  found.rows = summary.rows;
  found.weight = summary.weight;
  const double correction = variance_correction(summary.weight, options.ddof);
  note_figures(summary, correction, find_quantiles(table, summary, {0.25, 0.5, 0.75}, options.progress), 0,
               found);
  if (options.correlation) note_constant_columns(summary, found);
  return found;
}

/// For a table in one piece.
template <class T, order_kernels<T> K>
column_figures describe_present_cells(const context<K>& where, const weighted_rows<T>& rows,
                                      const describe_options& options) {
  require(where.ranks.is_alone(), "skip_missing cannot share a table among ranks");
  const K& k = where.k;
  const weighting weights = weigh_table(k, rows.values, rows.weights);
  variance_correction(weights.total, options.ddof);
  const resident<T> x(k, rows.values.wide());
  const index_t cols = rows.values.cols;
  column_figures found{weights.rows.positive, weights.total, {cols, column_figures::count}};
  warning too_few{warning_kind::too_few_rows,
                  "some columns have too few values for a deviation, and 0 stands in"};
  for_present_cells(
      k, x.ref(), weights, [&](index_t first, const matrix_ref<const T>& cells, const weighting& own) {
        require(cells.rows > 0, "column ", first, " (counting from 0) has no value");
        const column_summary summary = summarize_columns<T>(k, cells, own, options.progress);
        const bool has_deviation = exceeds_ddof(own.total, options.ddof);
        if (!has_deviation) too_few.columns.push_back(first);
        note_figures(summary, has_deviation ? variance_correction(own.total, options.ddof) : 0,
                     find_quantiles(k, cells, own, {0.25, 0.5, 0.75}, options.progress), first, found);
      });
  if (!too_few.columns.empty()) found.warnings.push_back(std::move(too_few));
  if (!options.correlation) return found;

  const buffer<T> filled = k.template allocate<T>(rows.values.rows, cols, column_major);
  const double* means = &found.by_column.ref()(0, column_figures::mean);
  write_filled(k, x.ref(), {means, means + cols}, filled.ref());
  table_parts<T, K> table(where, weighted_rows<T>{filled.cref(), rows.weights}, {});
  note_constant_columns(correlate(table, options.progress, found.correlation), found);
  return found;
}

}  // namespace paraxis::detail
