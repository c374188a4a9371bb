#pragma once

#include "paraxis/primitives/sparse/entry_points.hpp"
#include "paraxis/primitives/sparse/projection.hpp"
#include "paraxis/primitives/sparse/sparse_table.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
column_summary summarize_sparse_table(const context<K>& where, const table_ref& x,
                                      const progress_callback& progress) {
  return sparse_table<T, K>(where, x).moments(progress);
}

template <class T, class K>
void project_sparse_rows(const context<K>& where, const table_ref& x, const matrix_ref<const T>& vectors,
                         const matrix_ref<T>& out) {
  require_fitted_columns(*x.sparse<T>(), vectors.rows, "the decomposed matrix had ");
  const buffer<T> on_host = host_buffer<T>(vectors.rows, vectors.cols, column_major);
  where.k.copy(vectors, on_host.ref());
  sparse_projection(where.k, on_host.cref()).apply(where, *x.sparse<T>(), out, {});
}

}  // namespace paraxis::detail
