#pragma once

#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/table_ref.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"

namespace paraxis::detail {

template <class T, class K>
column_summary summarize_table(const context<K>& where, const table_ref& table,
                               const progress_callback& progress);

/// to = maps(from), which may be done in place. Throws unless all of it is finite.
template <class T, class K>
void map_columns(const K& k, const widening_ref<T>& from, const std::vector<column_map>& maps,
                 const matrix_ref<T>& to, const stage& stage);

/// Sets the mean and the weight of each column that has a cell. Both are on the host.
template <class T, class K>
void average_present_cells(const K& k, const table_ref& table, double* means, double* weights);

template <class T, class K>
void fill_missing_cells(const K& k, const table_ref& table, const std::vector<double>& fillings,
                        const matrix_ref<T>& out);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/reductions/definitions.hpp"
#endif
