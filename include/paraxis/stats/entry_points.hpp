#pragma once

#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/data/table_ref.hpp"
#include "paraxis/pca/options.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"
#include "paraxis/stats/describe_options.hpp"
#include "paraxis/stats/outlier_options.hpp"
#include "paraxis/stats/results.hpp"

namespace paraxis::detail {

// The options' weights are not read: the table has them.

template <class T, class K>
column_figures describe_table(const context<K>& where, const table_ref& x, const describe_options& options);

template <class T, class K>
found_outliers flag_outliers(const K& k, const table_ref& table, const outlier_options& options);

// The passes over a table that `interpret` makes.

/// Each row's weight, once they have been checked.
template <class T, class K>
std::vector<double> row_masses_of(const K& k, const table_ref& table);

/// On the axes of a PCA with these options, of a table with this summary.
template <class T, class K>
void place_rows(const K& k, const table_ref& table, const column_summary& summary, const pca_options& options,
                const matrix_ref<const double>& axes, double first_deviation, placed_rows& placed,
                const stage& stage);

/// On the axes of a new PCA, fitted with the table's weights.
template <class T, class K>
void fit_and_place_rows(const K& k, const table_ref& table, const pca_options& options,
                        double first_deviation, placed_rows& placed);

/// The moments and correlations of a table of doubles.
template <class K>
column_summary correlate_table(const K& k, const table_ref& table, stored_matrix<double>& correlation);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/stats/definitions.hpp"
#endif
