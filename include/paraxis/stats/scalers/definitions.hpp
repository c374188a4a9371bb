#pragma once

#include <string_view>
#include <vector>

#include "paraxis/data/map_parts.hpp"
#include "paraxis/primitives/reductions/entry_points.hpp"
#include "paraxis/stats/scalers/entry_points.hpp"
#include "paraxis/stats/scalers/maps.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K, class Options>
scaler_model<T> fit_scaler(const context<K>& where, const table_ref& x, const Options& options) {
  where.ranks.require_same([&] { return serialize_options(options); });
  return make_scaler_model<T>(summarize_table<T>(where, x, options.progress), options);
}

template <class T, class K>
void scale_rows(const context<K>& where, const table_ref& x, const std::vector<column_map>& maps,
                const row_output<T>& out, const progress_callback& progress, std::string_view name) {
  map_parts<T>(where, x, out, cols_of<T>(x), {}, progress, name,
               [&](const widening_ref<T>& from, const matrix_ref<T>& to, const stage& stage) {
                 require_fitted_columns(from, std::ssize(maps), "the scaler was fitted to ");
                 map_columns(where.k, from.wide(), maps, to, stage);
               });
}

}  // namespace paraxis::detail
