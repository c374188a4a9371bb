#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/pca/routes.hpp"
#include "paraxis/svd/table_lanczos.hpp"

namespace paraxis::detail {

/// The columns that do vary, but by less than the rank's cut. None if the rank is full without them.
inline std::vector<index_t> negligible_columns(const pca_solution& solution) {
  std::vector<index_t> columns;
  if (solution.rank == std::min(solution.moments.rows - 1, std::ssize(solution.axes.values))) return columns;
  const double cut = solution.rules.cut(solution.axes.values);
  for (index_t col = 0; col < std::ssize(solution.moments.columns); ++col) {
    const bool varies = solution.moments.columns[col].mean_square > 0;
    if (varies && solution.metric.working_variances()[col] <= cut) columns.push_back(col);
  }
  return columns;
}

template <class T>
std::vector<warning> pca_warnings(const pca_solution& solution, const pca_options& options) {
  std::vector<warning> warnings;
  const std::vector<index_t>& constant = solution.metric.constant_columns();
  if (solution.metric.working_total() == 0) {
    warnings.push_back(
        {warning_kind::constant_columns, "every column is constant, so no axis has any variance", constant});
  } else if (options.standardize && !constant.empty()) {
    warnings.push_back({warning_kind::constant_columns,
                        "a constant column cannot be standardised and adds no variance", constant});
  }
  if (std::vector<index_t> negligible = negligible_columns(solution);
      !negligible.empty() && !options.rank_tolerance) {
    warnings.push_back({warning_kind::negligible_columns,
                        "some columns vary too little beside the others to count towards the rank, unless "
                        "they are standardised or the rank tolerance is lowered",
                        std::move(negligible)});
  }
  if (variance_correction(solution.moments.weight, options.ddof) > 10) {
    warnings.push_back({warning_kind::small_total_weight,
                        concat("the variances divide by ", solution.moments.weight - options.ddof,
                               ", the rows' total weight less ddof")});
  }
  const index_t kept = solution.kept();
  if (options.whiten && solution.rank < kept) {
    warnings.push_back({warning_kind::null_axes, concat("the axes after the first ", solution.rank,
                                                        " have no variance to whiten, and score 0")});
  }
  if (!solution.settled) {
    warnings.push_back({warning_kind::ill_conditioned,
                        concat("the ", name_of(solution.method),
                               " method cannot resolve this table's smallest variances "
                               "or its rank; on a dense table, the automatic and qr methods can")});
  }
  const std::vector<double>& residuals = solution.axes.residuals;
  if (auto rough = solution.method == pca_method::randomized ? approximation_warning(residuals)
                                                             : rounding_warning<T>(residuals, options.tol))
    warnings.push_back(std::move(*rough));
  for (index_t axis = 0; axis < std::min(kept, solution.rank); ++axis) {
    const double variance = solution.metric.variance_of(solution.axes.values[axis]);
    if (variance >= std::numeric_limits<T>::min() && variance <= std::numeric_limits<T>::max()) continue;
    warnings.push_back(
        {warning_kind::out_of_range, concat("a variance is beyond the range of ", scalar_name<T>,
                                            "; the axes and their shares are not affected")});
    break;
  }
  if (!options.standardize && options.column_weights.empty() && !options.metric) {
    if (auto dominant = dominance_warning(solution.metric.working_variances()))
      warnings.push_back(std::move(*dominant));
  }
  return warnings;
}

}  // namespace paraxis::detail
