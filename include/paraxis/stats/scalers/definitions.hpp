#pragma once

#include <string_view>
#include <vector>

#include "paraxis/data/map_parts.hpp"
#include "paraxis/primitives/reductions/entry_points.hpp"
#include "paraxis/primitives/reductions/merge_moments.hpp"
#include "paraxis/primitives/sparse/entry_points.hpp"
#include "paraxis/stats/scalers/entry_points.hpp"
#include "paraxis/stats/scalers/maps.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K, class Options>
scaler_model<T> fit_scaler(const context<K>& where, const table_ref& x, const Options& options,
                           const scaler_model<T>* earlier) {
  where.ranks.require_same([&] { return serialize_options(options); });
  require(earlier == nullptr || earlier->seen.rows > 0,
          "this scaler's file holds no summary of its rows, so partial_fit cannot go on from it");
  const column_summary added = x.sparse<T>() != nullptr
                                   ? summarize_sparse_table<T>(where, x, options.progress)
                                   : summarize_table<T>(where, x, options.progress);
  if (earlier == nullptr) return make_scaler_model<T>(added, options);
  require(added.columns.size() == earlier->seen.columns.size(), "the table has ", added.columns.size(),
          " columns, but the earlier rows had ", earlier->seen.columns.size());
  return make_scaler_model<T>(merge_moments<T>(earlier->seen, added), options);
}

template <class T, class K>
void scale_rows(const context<K>& where, const table_ref& x, const std::vector<column_map>& maps,
                const row_output<T>& out, const progress_callback& progress, std::string_view name) {
  map_parts<T>(where, x, out, cols_of<T>(x), {}, progress, name,
               [&](const widening_ref<T>& from, const matrix_ref<T>& to, const stage& stage) {
                 require_fitted_columns(from, std::ssize(maps), "the scaler was fitted to ");
                 map_columns(where.k, from, maps, to, stage);
               });
}

}  // namespace paraxis::detail
