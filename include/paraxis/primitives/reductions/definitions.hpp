#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "paraxis/data/shape_checks.hpp"
#include "paraxis/primitives/reductions/entry_points.hpp"
#include "paraxis/primitives/reductions/merge_moments.hpp"
#include "paraxis/primitives/reductions/present_cells.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
column_summary summarize_table(const context<K>& where, const table_ref& table,
                               const progress_callback& progress) {
  table_parts<T, K> parts = parts_of<T>(where, table);
  return summarize_columns(parts, progress);
}

/// Throws what writing the mapped table would, without writing it. A column's extremes map to its extremes.
template <class T, column_kernels<T> K>
void require_finite_result(const K& k, const matrix_ref<const T>& x, const std::vector<column_map>& maps) {
  if (x.empty()) return;
  const std::vector<column_total> totals = total_columns(k, unmapped(x), {});
  const auto has_finite_sum = [](const column_total& total) { return is_finite(total.sum); };
  if (!std::all_of(totals.begin(), totals.end(), has_finite_sum)) {
    if (const std::optional<cell> bad = find_non_finite(k, unmapped(x)))
      throw non_finite_value(bad->row, bad->col);
  }
  for (index_t col = 0; col < x.cols; ++col) {
    const double largest =
        std::max(std::abs(maps[col](totals[col].minimum)), std::abs(maps[col](totals[col].maximum)));
    if (!is_finite(largest) || largest > std::numeric_limits<T>::max()) throw_non_finite<T>(k, unmapped(x));
  }
}

template <class T, class K>
void map_columns(const K& k, const widening_ref<T>& from, const std::vector<column_map>& maps,
                 const matrix_ref<T>& to, const stage& stage) {
  require_shape(to, from.rows, from.cols, "the output");
  const bool in_place = !from.is_narrow() && from.data == to.data && from.row_stride == to.row_stride &&
                        from.col_stride == to.col_stride;
  // Neither a refusal nor a cancellation may leave the caller's only copy half changed.
  in_place ? require_finite_result(k, from.wide(), maps) : require_apart(from, to);
  const buffer<column_map> resident_maps = upload(k, maps);
  write_finite(k, mapped_table<T>{from, resident_maps.data()}, to, in_place ? detail::stage() : stage);
}

template <class T, class K>
void average_present_cells(const K& k, const table_ref& table, double* means, double* weights) {
  const matrix_ref<const T> x = table.dense<T>();
  const weighting all = weigh_part(k, table.weights, x.rows);
  if (all.rows.positive == 0 || x.cols == 0) return;
  k.require_placed(x);
  for_present_cells(k, resident<T>(k, x).ref(), all,
                    [&](index_t col, const matrix_ref<const T>& cells, const weighting& own) {
                      if (cells.rows == 0) return;
                      for (const column_moment& column : summarize_columns<T>(k, cells, own, {}).columns) {
                        means[col] = column.mean();
                        weights[col++] = own.total;
                      }
                    });
}

template <class T, class K>
void fill_missing_cells(const K& k, const table_ref& table, const std::vector<double>& fillings,
                        const matrix_ref<T>& out) {
  k.require_placed(table.dense<T>());
  write_filled(k, resident<T>(k, table.dense<T>()).ref(), fillings, out);
}

}  // namespace paraxis::detail
