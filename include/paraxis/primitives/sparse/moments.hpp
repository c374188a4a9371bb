#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/primitives/reductions/merge_moments.hpp"
#include "paraxis/primitives/sparse/sparse_parts.hpp"

// The moments of a sparse table's columns, zeros included.
namespace paraxis::detail {

template <class T, class K>
std::vector<stored_total> total_stored_columns(sparse_parts<T, K>& table, const stage& stage) {
  const K& k = table.executor();
  if constexpr (!K::on_device) {
    if (table.scatters()) {
      std::vector<stored_total> totals;
      table.for_each(row_major, [&](const sparse_part<T>& whole) {
        totals = scatter_totals(k, whole.rows, {whole.roots}, stage);
      });
      return totals;
    }
  }
  const buffer<stored_total> totals = k.template allocate<stored_total>(table.cols(), 1);
  const auto add_part = [&](const sparse_part<T>& part) {
    k.for_items(table.cols(),
                total_stored<T>{part.columns.ref(), {part.roots}, totals.data(), part.first_row > 0});
  };
  table.for_each(column_major, add_part, stage);
  return fetch(k, totals);
}

/// Throws `non_finite_value` for the first NaN or infinity in a row of positive weight.
template <class T, class K>
void require_finite(const K& k, const sparse_ref<T>& x, const double* weights, index_t first_row = 0) {
  const buffer<index_t> found = k.template allocate<index_t>(x.rows, 1);
  k.for_entries(x.rows, 1, find_non_finite_entries<T>{x, {weights}, found.data()});
  const std::vector<index_t> cols = fetch(k, found);
  const auto bad = std::ranges::find_if(cols, [](index_t col) { return col != nowhere; });
  if (bad != cols.end()) throw non_finite_value(first_row + (bad - cols.begin()), *bad);
}

template <class T, class K>
void require_finite(sparse_parts<T, K>& table) {
  table.for_each(row_major, [&](const sparse_part<T>& part) {
    require_finite(table.executor(), part.rows, part.roots, part.first_row);
  });
}

/// From the total of a column that was read times `applied`, and not shifted.
inline column_moment unshifted_moment(column_moment column, const column_total& total, double applied,
                                      const weighting& weights) {
  const double ratio = column.prescale / applied;
  column.offset = total.sum * ratio / weights.scaled_total();
  column.mean_square = total.squares * ratio * ratio / weights.scaled_total() - column.offset * column.offset;
  column.shifted_sum = total.sum * ratio / weights.scale;
  return column;
}

/// Sums about zero lose the variance of a column that lies far from it. Such a column is stored in rows that
/// hold most of the weight, so it is read as a dense one.
template <class T, class K>
void summarize_far_columns(sparse_parts<T, K>& table, std::vector<column_moment>& columns) {
  std::vector<index_t> far;
  for (index_t col = 0; col < table.cols(); ++col) {
    if (columns[col].offset * columns[col].offset > 4 * columns[col].mean_square) far.push_back(col);
  }
  table.for_dense_columns(far, [&](const index_t* cols, const matrix_ref<const T>& values) {
    for (const column_moment& column :
         summarize_columns<T>(table.executor(), values, table.weights(), {}).columns)
      columns[*cols++] = column;
  });
}

struct sparse_summary {
  column_summary moments{};
  std::vector<double> stored_weights{};  ///< Of the rows in which each column is stored.
};

/// Of this rank's rows. It is empty if they have no weight.
template <class T, class K>
sparse_summary summarize_columns(sparse_parts<T, K>& table, const stage& stage) {
  const weighting& weights = table.weights();
  if (weights.rows.positive == 0 || table.cols() == 0) return {};
  std::vector<stored_total> totals = total_stored_columns(table, stage);
  if (!std::ranges::all_of(totals, [](const stored_total& total) { return is_finite(total.values.sum); }))
    require_finite(table);

  std::vector<column_moment> columns(table.cols());
  std::vector<double> prescales(table.cols());
  std::vector<double> stored_weights(table.cols());
  for (index_t col = 0; col < table.cols(); ++col) {
    stored_weights[col] = totals[col].weight / weights.scale;
    column_total range = totals[col].values;
    if (totals[col].count < weights.rows.positive) range.merge({0, 0, 0, 0});
    prescales[col] = prescale_for<T>(range.minimum, range.maximum);
    columns[col] = {.prescale = prescales[col], .minimum = range.minimum, .maximum = range.maximum};
  }
  const bool is_rescaled = std::ranges::any_of(prescales, is_extreme);
  if (is_rescaled) {
    sparse_parts<T, K> rescaled(table, prescales);
    totals = total_stored_columns(rescaled, stage);
  }
  for (index_t col = 0; col < table.cols(); ++col)
    columns[col] =
        unshifted_moment(columns[col], totals[col].values, is_rescaled ? prescales[col] : 1, weights);
  summarize_far_columns(table, columns);
  return {{weights.total, weights.rows.positive, std::move(columns)}, std::move(stored_weights)};
}

}  // namespace paraxis::detail
