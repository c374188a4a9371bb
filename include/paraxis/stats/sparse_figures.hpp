#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "paraxis/primitives/sparse/sparse_table.hpp"
#include "paraxis/stats/figures.hpp"

// What `describe` finds in a sparse table.
namespace paraxis::detail {

/// A column's quartiles are all 0 unless about a quarter of the weight is in its stored entries. Only such
/// columns are read, a few at a time and in full, which is at most four times what they store.
template <class T, order_kernels<T> K>
stored_matrix<double> sparse_quartiles(const context<K>& where, sparse_table<T, K>& table,
                                       const weights_ref& weights, const column_summary& summary,
                                       const progress_callback& progress) {
  const std::vector<double> stored = table.stored_weights();
  // Interpolation reaches a row further, and weighted rows are cut into slices.
  const double least = summary.weight * (0.25 - 3 / static_cast<double>(summary.rows) - 1e-9);
  stored_matrix<double> quartiles(3, table.cols());
  std::vector<index_t> full;
  for (index_t col = 0; col < table.cols(); ++col) {
    for (index_t i = 0; i < quartiles.rows(); ++i) quartiles.ref()(i, col) = 0;
    if (stored[col] > least) full.push_back(col);
  }
  table.parts().for_dense_columns(full, [&](const index_t* cols, const matrix_ref<const T>& values) {
    table_parts<T, K> parts(where, weighted_rows<T>{values, weights}, selection_needs<T>(where, values.cols));
    const stored_matrix<double> found = find_quantiles(parts, summary, {0.25, 0.5, 0.75}, progress);
    for_each_stored(found.ref(),
                    [&](index_t i, index_t col) { quartiles.ref()(i, cols[col]) = found.ref()(i, col); });
  });
  return quartiles;
}

/// Z'Z for the standardised table.
template <class T, dense_kernels<T> K>
stored_matrix<double> sparse_correlations(const context<K>& where, sparse_table<T, K>& table,
                                          const column_summary& summary, const stage& stage) {
  const K& k = where.k;
  const index_t cols = table.cols();
  stored_matrix<double> correlation(cols, cols);
  std::vector<column_map> maps(cols);
  std::ranges::transform(summary.columns, maps.begin(), [](const column_moment& column) {
    return column.centred(column.mean_square > 0 ? 1 / std::sqrt(column.mean_square) : 0);
  });
  const buffer<double> products = table.mapped(maps, summary.weight).gram_matrix.form(stage);
  all_reduce_sum(k, where.ranks, products.ref());
  update_symmetric(k, products.ref().transposed(), {.is_correlation = true});
  k.copy(products.cref().transposed(), correlation.ref());
  return correlation;
}

template <class T, class K>
column_figures describe_sparse(const context<K>& where, const table_ref& x, const describe_options& options) {
  require(!options.skip_missing, "skip_missing takes a dense table, not a sparse one");
  sparse_table<T, K> table(where, x);
  const column_summary summary = table.moments(options.progress);
  const double correction = variance_correction(summary.weight, options.ddof);
  column_figures found{summary.rows, summary.weight, {table.cols(), column_figures::count}};
  note_figures(summary, correction, sparse_quartiles(where, table, x.weights, summary, options.progress), 0,
               found);
  if (!options.correlation) return found;
  found.correlation = sparse_correlations(where, table, summary, {options.progress, "covariance"});
  note_constant_columns(summary, found);
  return found;
}

}  // namespace paraxis::detail
