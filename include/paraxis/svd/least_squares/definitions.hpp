#pragma once

#include "paraxis/svd/least_squares/entry_points.hpp"
#include "paraxis/svd/least_squares/fit.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
least_squares_fit<T> solve_least_squares(const K& k, const matrix_ref<const T>& matrix,
                                         const matrix_ref<const T>& targets,
                                         const least_squares_options& options) {
  using S = working_of<T>;
  require_rank_tolerance(options.rank_tolerance);
  require_right_hand_side(targets.rows, targets.cols, matrix.rows);
  require(matrix.rows > 0 || !options.intercept, "an intercept needs at least one row");
  const weighting weights = weigh_rows(k, ref_of(options.weights), matrix.rows);
  if (options.intercept) return solve_centred(k, matrix, targets, weights, options).value();

  const auto load = [&](const matrix_ref<const T>& values) {
    return load_weighted(k, values, weights.roots.data(), weights.scale);
  };
  const scaled_matrix<S> a = load(matrix);
  const scaled_matrix<S> b = as_right_hand_side([&] { return load(targets); });
  const fitted_columns<S> fit = fit_columns<T>(k, design_matrix<S>{a.values.ref()}, b.values.ref(), options);
  if (!fit.is_well_conditioned && matrix.rows > 1) {
    // The ill-conditioning may come from columns that are nearly parallel to a constant column of A, so try
    // centring.
    const auto centred = solve_centred(k, matrix, targets, weights, options);
    if (centred && (centred->rank == matrix.cols || centred->rank > fit.rank)) return *centred;
  }
  return result_of<T>(k, fit, matrix.cols, a.exponent, b.exponent);
}

}  // namespace paraxis::detail
