#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/data/row_weights.hpp"
#include "paraxis/primitives/reductions/weighting.hpp"
#include "paraxis/svd/least_squares/intercept.hpp"
#include "paraxis/svd/least_squares/model.hpp"
#include "paraxis/svd/least_squares/options.hpp"
#include "paraxis/svd/routes.hpp"
#include "paraxis/svd/truncated.hpp"

namespace paraxis::detail {

/// The matrix of a fit.
template <class S>
struct design_matrix {
  matrix_ref<S> values;
  std::vector<real_of<S>> rounding{};  ///< If they were centred: each column's share of the input's rounding.
};

template <class S>
struct fitted_columns {
  buffer<S> solution;
  index_t rank;
  std::vector<bool> is_free{};  ///< By column: whether equally good solutions differ in it.
  bool is_well_conditioned = false;
  bool is_shortest = true;
  std::vector<real_of<S>> residual_norms{};
};

/// Runs `load`, and marks a non-finite value's message as being about b.
auto as_right_hand_side(const auto& load) try { return load(); } catch (const non_finite_value&) {
  fault in_targets = fault::current();
  in_targets.text.insert(0, "the right-hand side has ");
  in_targets.raise();
}

/// The solution of least norm with column j of `a` times factors[j], given back in a's own units.
template <class T, class S, class K>
fitted_columns<S> solve_in_units(const K& k, const design_matrix<S>& a,
                                 const std::vector<real_of<S>>& factors, const matrix_ref<S>& b,
                                 const least_squares_options& options) {
  const auto factor = [&](index_t col) { return factors[col]; };
  const buffer<S> rescaled = working_copy(k, a.values);
  scale_each_column(k, rescaled.ref(), factor);
  const scaled_factors<S> scaled = solve_svd(k, rescaled.cref(), {.progress = options.progress});
  const svd_factors<S>& found = scaled.factors;
  const int exponent = scaled.exponent;
  index_t rank = numerical_rank<T>(found.values, a.values.rows, a.values.cols, options.rank_tolerance);
  for (; rank > 0 && !a.rounding.empty(); --rank) {
    const std::vector<S> axis = fetch_line(k, found.v.cref().middle_cols(rank - 1, 1));
    real_of<S> from_rounding = 0;
    for (index_t col = 0; col < a.values.cols; ++col)
      from_rounding += std::sqrt(squared(axis[col])) * a.rounding[col] * factors[col];
    if (std::ldexp(found.values[rank - 1], exponent) > from_rounding) break;
  }
  auto [x, lift] = truncated_svd<S>(k, found.u.ref(), found.v.ref(), found.values, exponent, rank)
                       .inverse()
                       .times(k, load_scaled(k, b.read_only()));
  convert(k, x.ref(), x.ref(), {.scale = power_of_two<real_of<S>>::to_the(lift)});
  scale_each_column(k, x.ref().transposed(), factor);

  fitted_columns<S> fit{std::move(x), rank};
  for (const auto& size : column_sizes(k, found.v.ref().middle_cols(0, rank).transposed()))
    fit.is_free.push_back(1 - size.norm > 1e4 * epsilon_of<S>);
  fit.is_well_conditioned =
      rank == a.values.cols && (rank == 0 || found.values.back() > 1e-4 * found.values.front());
  return fit;
}

/// Trades the free columns' coefficients for those of least norm that give the same fit. Returns false, and
/// changes nothing, if those columns are too unlike in size for their rank to show.
template <class T, class S, class K>
bool take_least_norm(const K& k, const design_matrix<S>& a, fitted_columns<S>& fit,
                     const least_squares_options& options) {
  using R = real_of<S>;
  const index_t cols = a.values.cols;
  const std::vector<R> is_free(fit.is_free.begin(), fit.is_free.end());
  const buffer<S> free_part = working_copy(k, fit.solution.ref());
  scale_each_column(k, free_part.ref().transposed(), [&](index_t col) { return is_free[col]; });
  const fitted_columns<S> shortest =
      solve_in_units<T>(k, a, is_free, product_of(k, as_is(a.values), as_is(free_part.ref())).ref(), options);
  if (shortest.rank + std::count(is_free.begin(), is_free.end(), 0) != fit.rank) return false;

  std::vector<index_t> sources(cols);
  for (index_t col = 0; col < cols; ++col) sources[col] = fit.is_free[col] ? cols + col : col;
  const buffer<S> both = working_matrix<S>(k, 2 * cols, free_part.cols());
  convert(k, fit.solution.ref(), both.ref().middle_rows(0, cols));
  convert(k, shortest.solution.ref(), both.ref().corner(cols, 0));
  convert(k, both.ref(), fit.solution.ref(), {.source_rows = upload(k, sources).data()});
  return true;
}

/// Leaves the residuals in `b`.
template <class T, class S, class K>
fitted_columns<S> fit_columns(const K& k, const design_matrix<S>& a, const matrix_ref<S>& b,
                              const least_squares_options& options) {
  using R = real_of<S>;
  // Equilibrates the columns, since neither the rank nor the fit should depend on their units.
  std::vector<R> factors = norms_of(column_sizes(k, a.values));
  for (R& factor : factors)
    factor = std::ldexp(R{1}, -std::max(exponent_of(factor), -2 * one_sided_exponent<S>));
  fitted_columns<S> fit = solve_in_units<T>(k, a, factors, b, options);
  fit.is_shortest = fit.rank == a.values.cols || take_least_norm<T>(k, a, fit, options);
  gemm(k, as_is(a.values), as_is(fit.solution.ref()), b, subtracting);
  fit.residual_norms = norms_of(column_sizes(k, b));
  return fit;
}

/// The fit's first `cols` terms are the solution, and any other is the intercept.
template <class T, class S, class K>
least_squares_fit<T> result_of(const K& k, const fitted_columns<S>& fit, index_t cols, int a_exponent,
                               int b_exponent, int intercept_exponent = 0) {
  const matrix_ref<S> terms = fit.solution.ref();
  least_squares_fit<T> result{{cols, terms.cols}, {}, fit.rank};
  store_unscaled(k, terms.middle_rows(0, cols), b_exponent - a_exponent, result.solution.ref());
  result.intercepts = stored_vector<T>::of(std::vector<T>(terms.cols));
  if (terms.rows > cols)
    store_unscaled(k, terms.corner(cols, 0), intercept_exponent, result.intercepts.ref().transposed());
  result.residual_norms =
      unscaled_values<real_of<T>>(fit.residual_norms, b_exponent, "residual norms", result.warnings);
  if (fit.rank < terms.rows) {
    result.warnings.push_back(
        {warning_kind::rank_deficient,
         concat("the ", terms.rows, terms.rows > cols ? " terms" : " columns", " have rank ", fit.rank,
                ", so many solutions fit equally well; this is the one of least norm",
                fit.is_shortest
                    ? ""
                    : " once the columns are scaled to like lengths, since they differ too much in size")});
  }
  return result;
}

/// Fits the centred columns, with a column of ones: after them for an intercept, or else in the place of A's
/// own constant column. There is no fit if A has none.
template <class T, class K, class S = working_of<T>>
std::optional<least_squares_fit<T>> solve_centred(const K& k, const matrix_ref<const T>& matrix,
                                                  const matrix_ref<const T>& targets,
                                                  const weighting& weights,
                                                  const least_squares_options& options) {
  const column_centring<S, K> centring(k, weights, matrix.rows);
  const centred_columns<S> a = centring.load(matrix);
  const centred_columns<S> b = as_right_hand_side([&] { return centring.load(targets); });
  const std::vector<real_of<S>> norms = norms_of(column_sizes(k, a.values.ref()));
  index_t constant = options.intercept ? matrix.cols : 0;
  while (constant < matrix.cols && (norms[constant] > 0 || largest_part(a.means[constant]) == 0)) ++constant;
  if (constant == matrix.cols && !options.intercept) return std::nullopt;

  const buffer<S> terms = working_matrix<S>(k, matrix.rows, matrix.cols + (options.intercept ? 1 : 0));
  design_matrix<S> design{terms.ref()};
  std::vector<S> varies(matrix.cols, S{1});
  if (!options.rank_tolerance) {
    design.rounding = centring.template rounding_of<T>(a);
    for (index_t col = 0; col < matrix.cols; ++col)
      varies[col] = static_cast<S>(norms[col] > design.rounding[col] ? 1 : 0);
    design.rounding.resize(terms.cols());
    design.rounding[constant] = 0;
  }
  convert(k, a.values.ref(), terms.ref().middle_cols(0, matrix.cols),
          {.column_factors = upload(k, varies).data()});
  centring.write_ones(terms.ref().middle_cols(constant, 1));
  const fitted_columns<S> fit = fit_columns<T>(k, design, b.values.ref(), options);

  // Undoes the centring in the constant term.
  const S unit = options.intercept ? S{1} : a.means[constant];
  const matrix_ref<S> solution = fit.solution.ref();
  std::vector<S> x = on_host(k, solution.read_only());
  for (index_t target = 0; target < targets.cols; ++target) {
    S level = x[constant * targets.cols + target] + b.means[target];
    for (index_t col = 0; col < matrix.cols; ++col) {
      if (col != constant) level -= a.means[col] * x[col * targets.cols + target];
    }
    x[constant * targets.cols + target] = quotient(level, unit);
  }
  assign(k, x, solution);
  return result_of<T>(k, fit, matrix.cols, a.exponent, b.exponent,
                      b.exponent + exponent_of(weights.scale) / 2);
}

}  // namespace paraxis::detail
