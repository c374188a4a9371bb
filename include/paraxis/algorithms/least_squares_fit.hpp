#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "paraxis/algorithms/svd_uses.hpp"
#include "paraxis/core/row_weights.hpp"
#include "paraxis/primitives/weighting.hpp"

namespace paraxis {

struct least_squares_options {
  /// Each row's squared residual counts this many times.
  row_weights weights{};
  /// A singular value counts towards the rank if it exceeds this share of the first one.
  std::optional<double> rank_tolerance{};
  progress_callback progress{};
};

template <class T>
struct least_squares_result {
  Eigen::MatrixX<T> solution;                         ///< A column for each of b's.
  Eigen::VectorX<detail::real_of<T>> residual_norms;  ///< |A x - b| for each of them.
  index_t rank = 0;
  std::vector<warning> warnings{};
};

namespace detail {

template <class S>
struct fitted_columns {
  scaled_matrix<S> solution;
  index_t rank;
};

/// Each row times the root of its weight.
template <class T, class K, class S = working_of<T>>
scaled_matrix<S> load_weighted(const K& k, const matrix_ref<const T>& matrix, const weighting& weights) {
  if (weights.roots.data() == nullptr) return load_scaled(k, matrix);
  // The roots are below 2, so halves of the entries cannot overflow.
  const buffer<S> rows =
      working_copy(k, resident<T>(k, matrix).ref(), {.scale = {0.5}, .row_factors = weights.roots.data()});
  scaled_matrix<S> loaded = load_scaled(k, rows.cref());
  loaded.exponent += 1 - exponent_of(weights.scale) / 2;
  return loaded;
}

/// Solves with column j of `a` times factors[j], and undoes that in the solution.
template <class T, class S, class K>
fitted_columns<S> solve_in_units(const K& k, const scaled_matrix<S>& a,
                                 const std::vector<real_of<S>>& factors, const scaled_matrix<S>& b,
                                 const least_squares_options& options) {
  const auto factor = [&](index_t col) { return factors[col]; };
  const buffer<S> rescaled = working_copy(k, a.values.ref());
  scale_each_column(k, rescaled.ref(), factor);
  const auto [found, exponent] = solve_svd(k, rescaled.cref(), {.progress = options.progress});
  const index_t rank =
      numerical_rank<T>(found.values, rescaled.rows(), rescaled.cols(), options.rank_tolerance);
  scaled_matrix<S> solution =
      truncated_svd<S>(k, found.u.ref(), found.v.ref(), found.values, a.exponent + exponent, rank)
          .inverse()
          .times(k, b);
  scale_each_column(k, solution.values.ref().transposed(), factor);
  return {std::move(solution), rank};
}

template <class T, class K, class S = working_of<T>>
least_squares_result<T> solve_least_squares(const K& k, const matrix_ref<const T>& matrix,
                                            const matrix_ref<const T>& targets,
                                            const least_squares_options& options) {
  using R = real_of<S>;
  require_rank_tolerance(options.rank_tolerance);
  require_right_hand_side(targets.rows, targets.cols, matrix.rows);
  const weighting weights = std::visit([&](const auto& column) { return weigh_rows(k, column, matrix.rows); },
                                       ref_of(options.weights));
  const scaled_matrix<S> a = load_weighted(k, matrix, weights);
  const scaled_matrix<S> b = load_weighted(k, targets, weights);

  // At full rank the solution does not depend on the columns' units, so they are made alike.
  std::vector<R> factors = norms_of(column_sizes(k, a.values.ref()));
  for (R& factor : factors)
    factor = std::ldexp(R{1}, -std::max(exponent_of(factor), -2 * one_sided_exponent<S>));
  fitted_columns<S> fit = solve_in_units<T>(k, a, factors, b, options);
  const index_t rank_in_any_units = fit.rank;
  if (fit.rank < matrix.cols) fit = solve_in_units<T>(k, a, std::vector<R>(matrix.cols, 1), b, options);

  least_squares_result<T> result{eigen_matrix<Eigen::MatrixX<T>>(matrix.cols, targets.cols), {}, fit.rank};
  const matrix_ref<S> x = fit.solution.values.ref();
  store_unscaled(k, x, fit.solution.exponent, eigen_ref(result.solution));
  const int lift = fit.solution.exponent + a.exponent - b.exponent;
  k.product(as_is(a.values.ref()), as_is(x), b.values.ref(), {-std::ldexp(1.0, lift), true});
  result.residual_norms = unscaled_values<real_of<T>>(norms_of(column_sizes(k, b.values.ref())), b.exponent,
                                                      "residual norms", result.warnings);
  if (fit.rank < matrix.cols) {
    result.warnings.push_back(
        {warning_kind::rank_deficient,
         concat("the ", matrix.cols, " columns have rank ", fit.rank,
                ", so many solutions fit equally well; this is the one of least norm")});
  }
  if (fit.rank < rank_in_any_units) {
    result.warnings.push_back(
        {warning_kind::negligible_columns,
         concat("some columns are too small beside the others to count; in like units, the "
                "rank would be ",
                rank_in_any_units)});
  }
  return result;
}

}  // namespace detail
}  // namespace paraxis
