#pragma once

#include "paraxis/primitives/reductions/column_moments.hpp"
#include "paraxis/primitives/sparse/entry_points.hpp"

namespace paraxis {

/// The same for a sparse table, whose zeros count. Throws `invalid_input` too for an offset or an index that
/// is out of range.
template <detail::any_backend Backend, detail::sparse_input X>
column_moments<detail::scalar_of<X>> reduce_columns(const Backend& backend, const X& x,
                                                    const row_weights& weights = {},
                                                    const progress_callback& progress = {}) {
  using T = detail::scalar_of<X>;
  return detail::on_every_rank(backend, [&](const auto& where) {
    return detail::moments_from<T>(detail::summarize_sparse_table<T>(
        where, detail::table_input<T, Backend>(x).table(weights), progress));
  });
}

}  // namespace paraxis
