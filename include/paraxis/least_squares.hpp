#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/algorithms/svd_uses.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/core/eigen.hpp"

namespace paraxis {

struct least_squares_options {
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

/// Solves with column j of `a` times factors[j], and undoes that in the solution.
template <class T, class S, class K>
fitted_columns<S> solve_weighted(const K& k, const scaled_matrix<S>& a,
                                 const std::vector<real_of<S>>& factors, const scaled_matrix<S>& b,
                                 const least_squares_options& options) {
  const auto factor = [&](index_t col) { return factors[col]; };
  const buffer<S> weighted = working_copy(k, a.values.ref());
  scale_each_column(k, weighted.ref(), factor);
  const auto [found, exponent] = solve_svd(k, weighted.cref(), {.progress = options.progress});
  const index_t rank =
      numerical_rank<T>(found.values, weighted.rows(), weighted.cols(), options.rank_tolerance);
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
  const scaled_matrix<S> a = load_scaled(k, matrix);
  const scaled_matrix<S> b = load_scaled(k, targets);

  // At full rank the solution does not depend on the columns' units, so they are made alike.
  std::vector<R> factors = norms_of(column_sizes(k, a.values.ref()));
  for (R& factor : factors)
    factor = std::ldexp(R{1}, -std::max(exponent_of(factor), -2 * one_sided_exponent<S>));
  fitted_columns<S> fit = solve_weighted<T>(k, a, factors, b, options);
  const index_t rank_in_any_units = fit.rank;
  if (fit.rank < matrix.cols) fit = solve_weighted<T>(k, a, std::vector<R>(matrix.cols, 1), b, options);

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

/// The x of least norm among those that minimise |A x - b|, for each column of b.
///
/// Unlike `svd::solve`, it finds a matrix to have full rank whatever units its columns are in.
template <class Backend, detail::matrix_input A, detail::matrix_input B, class T = detail::scalar_of<A>>
least_squares_result<T> least_squares(const Backend& backend, const A& a, const B& b,
                                      const least_squares_options& options = {}) {
  using input = detail::any_input<T, Backend>;
  return detail::solve_least_squares(detail::backend_traits<Backend>::kernels(backend), input(a).ref(),
                                     input(b).ref(), options);
}

}  // namespace paraxis
