#pragma once

#include "paraxis/backend/common/context.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/table_ref.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"

namespace paraxis::detail {

template <class T, class K>
column_summary summarize_sparse_table(const context<K>& where, const table_ref& x,
                                      const progress_callback& progress);

/// out = x vectors, where `vectors` is on the host.
template <class T, class K>
void project_sparse_rows(const context<K>& where, const table_ref& x, const matrix_ref<const T>& vectors,
                         const matrix_ref<T>& out);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/sparse/definitions.hpp"
#endif
