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
  buffer<S> solution;
  index_t rank;
  std::vector<bool> is_free;  ///< By column: whether equally good solutions differ in it.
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

/// The same, but that a fault's message tells b from A.
template <class T, class K>
auto load_right_hand_side(const K& k, const matrix_ref<const T>& targets, const weighting& weights) try {
  return load_weighted(k, targets, weights);
} catch (const non_finite_value&) {
  fault in_targets = fault::current();
  in_targets.text.insert(0, "the right-hand side has ");
  in_targets.raise();
}

/// The solution of least norm with column j of `a` times factors[j], given back in a's own units.
template <class T, class S, class K>
fitted_columns<S> solve_in_units(const K& k, const matrix_ref<S>& a, const std::vector<real_of<S>>& factors,
                                 const matrix_ref<S>& b, const least_squares_options& options) {
  const auto factor = [&](index_t col) { return factors[col]; };
  const buffer<S> rescaled = working_copy(k, a);
  scale_each_column(k, rescaled.ref(), factor);
  const auto [found, exponent] = solve_svd(k, rescaled.cref(), {.progress = options.progress});
  const index_t rank = numerical_rank<T>(found.values, a.rows, a.cols, options.rank_tolerance);
  auto [x, lift] = truncated_svd<S>(k, found.u.ref(), found.v.ref(), found.values, exponent, rank)
                       .inverse()
                       .times(k, load_scaled(k, b.read_only()));
  convert(k, x.ref(), x.ref(), {.scale = power_of_two<real_of<S>>::to_the(lift)});
  scale_each_column(k, x.ref().transposed(), factor);

  fitted_columns<S> fit{std::move(x), rank, {}};
  for (const auto& size : column_sizes(k, found.v.ref().middle_cols(0, rank).transposed()))
    fit.is_free.push_back(1 - size.norm > 1e4 * epsilon_of<S>);
  return fit;
}

/// Trades the free columns' coefficients for those of least norm that give the same fit. Returns false, and
/// changes nothing, if those columns are too unlike in size for their rank to show.
template <class T, class S, class K>
bool take_least_norm(const K& k, const matrix_ref<S>& a, fitted_columns<S>& fit,
                     const least_squares_options& options) {
  using R = real_of<S>;
  const std::vector<R> is_free(fit.is_free.begin(), fit.is_free.end());
  const buffer<S> free_part = working_copy(k, fit.solution.ref());
  scale_each_column(k, free_part.ref().transposed(), [&](index_t col) { return is_free[col]; });
  const fitted_columns<S> shortest =
      solve_in_units<T>(k, a, is_free, product_of(k, as_is(a), as_is(free_part.ref())).ref(), options);
  if (shortest.rank + std::count(is_free.begin(), is_free.end(), 0) != fit.rank) return false;

  std::vector<index_t> sources(a.cols);
  for (index_t col = 0; col < a.cols; ++col) sources[col] = fit.is_free[col] ? a.cols + col : col;
  const buffer<S> both = working_matrix<S>(k, 2 * a.cols, free_part.cols());
  convert(k, fit.solution.ref(), both.ref().middle_rows(0, a.cols));
  convert(k, shortest.solution.ref(), both.ref().corner(a.cols, 0));
  convert(k, both.ref(), fit.solution.ref(), {.source_rows = upload(k, sources).data()});
  return true;
}

template <class T, class K, class S = working_of<T>>
least_squares_result<T> solve_least_squares(const K& k, const matrix_ref<const T>& matrix,
                                            const matrix_ref<const T>& targets,
                                            const least_squares_options& options) {
  using R = real_of<S>;
  require_rank_tolerance(options.rank_tolerance);
  require_right_hand_side(targets.rows, targets.cols, matrix.rows);
  const weighting weights = weigh_rows(k, ref_of(options.weights), matrix.rows);
  const scaled_matrix<S> a = load_weighted(k, matrix, weights);
  const scaled_matrix<S> b = load_right_hand_side(k, targets, weights);

  // Neither the rank nor the fit depends on the columns' units, so they are made alike.
  std::vector<R> factors = norms_of(column_sizes(k, a.values.ref()));
  for (R& factor : factors)
    factor = std::ldexp(R{1}, -std::max(exponent_of(factor), -2 * one_sided_exponent<S>));
  fitted_columns<S> fit = solve_in_units<T>(k, a.values.ref(), factors, b.values.ref(), options);
  const bool is_shortest = fit.rank == matrix.cols || take_least_norm<T>(k, a.values.ref(), fit, options);

  least_squares_result<T> result{eigen_matrix<Eigen::MatrixX<T>>(matrix.cols, targets.cols), {}, fit.rank};
  store_unscaled(k, fit.solution.ref(), b.exponent - a.exponent, eigen_ref(result.solution));
  k.product(as_is(a.values.ref()), as_is(fit.solution.ref()), b.values.ref(), subtracting);
  result.residual_norms = unscaled_values<real_of<T>>(norms_of(column_sizes(k, b.values.ref())), b.exponent,
                                                      "residual norms", result.warnings);
  if (fit.rank < matrix.cols) {
    result.warnings.push_back(
        {warning_kind::rank_deficient,
         concat("the ", matrix.cols, " columns have rank ", fit.rank,
                ", so many solutions fit equally well; this is the one of least norm",
                is_shortest
                    ? ""
                    : " once the columns are scaled to like lengths, since they differ too much in size")});
  }
  return result;
}

}  // namespace detail
}  // namespace paraxis
