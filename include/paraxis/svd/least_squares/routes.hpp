#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/primitives/blas/cholesky.hpp"
#include "paraxis/svd/least_squares/options.hpp"
#include "paraxis/svd/routes.hpp"
#include "paraxis/svd/truncated.hpp"

// Least squares for working matrices that are scaled to about 1.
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

/// Of the least singular value to the largest, once the columns have like lengths.
inline constexpr double least_well_conditioned = 1e-4;

/// The power of two that brings a column of this norm to about 1.
template <class S>
real_of<S> equilibrating_factor(real_of<S> norm) {
  return std::ldexp(real_of<S>{1}, -std::max(exponent_of(norm), -2 * one_sided_exponent<S>));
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
      rank == a.values.cols &&
      (rank == 0 || found.values.back() > least_well_conditioned * found.values.front());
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

/// The normal equations, corrected by their residual, are as accurate as the SVD where the columns are well
/// conditioned. There is no fit, and `b` is unchanged, unless that and their full rank are certain.
/// Otherwise `b` becomes the residuals.
template <class T, class S, class K>
std::optional<fitted_columns<S>> fit_by_normal_equations(const K& k, const design_matrix<S>& a,
                                                         const matrix_ref<S>& b,
                                                         const least_squares_options& options) {
  using R = real_of<S>;
  const index_t cols = a.values.cols;
  if (cols == 0 || a.values.rows < cols) return std::nullopt;
  stage(options.progress, "normal equations").report(0.0);
  const buffer<S> gram = gram_of(k, a.values);
  const std::vector<R> squares = real_diagonal(k, gram.ref());
  // Products of shorter columns could lose digits to underflow.
  if (std::ranges::min(squares) < 1e-60 || !invert_root(k, gram.ref())) return std::nullopt;

  // Frobenius norms bound the singular values of the equilibrated columns.
  const matrix_ref<S> inverse_root = gram.ref();
  const auto row_sizes = column_sizes(k, inverse_root.transposed());
  R own = 0;
  R of_inverse = 0;
  R of_rounding = 0;
  for (index_t col = 0; col < cols; ++col) {
    const R factor = equilibrating_factor<S>(std::sqrt(squares[col]));
    own += squares[col] * factor * factor;
    of_inverse += squared(row_sizes[col].norm / factor);
    if (!a.rounding.empty()) of_rounding += squared(a.rounding[col] * factor);
  }
  const R share = std::max<R>(least_well_conditioned,
                              rank_cut<R>(a.values.rows, cols, epsilon_of<T>, options.rank_tolerance));
  if (!(of_inverse * std::max(own * share * share, of_rounding) < 1)) return std::nullopt;

  fitted_columns<S> fit{working_matrix<S>(k, cols, b.cols), cols, {}, true};
  const buffer<S> step = working_matrix<S>(k, cols, b.cols);
  for (const bool is_correction : {false, true}) {
    gemm(k, adjoint(a.values), as_is(b), step.ref(), assigning);
    const buffer<S> half_way = product_of(k, adjoint(inverse_root), as_is(step.ref()));
    gemm(k, as_is(inverse_root), as_is(half_way.ref()), step.ref(), assigning);
    gemm(k, as_is(inverse_root), as_is(half_way.ref()), fit.solution.ref(), {1, is_correction});
    gemm(k, as_is(a.values), as_is(step.ref()), b, subtracting);
  }
  return fit;
}

/// `b` becomes the residuals.
template <class T, class S, class K>
fitted_columns<S> fit_by_svd(const K& k, const design_matrix<S>& a, const matrix_ref<S>& b,
                             const least_squares_options& options) {
  // Equilibrates the columns, since neither the rank nor the fit should depend on their units.
  std::vector<real_of<S>> factors = norms_of(column_sizes(k, a.values));
  std::ranges::transform(factors, factors.begin(), equilibrating_factor<S>);
  fitted_columns<S> fit = solve_in_units<T>(k, a, factors, b, options);
  fit.is_shortest = fit.rank == a.values.cols || take_least_norm<T>(k, a, fit, options);
  gemm(k, as_is(a.values), as_is(fit.solution.ref()), b, subtracting);
  return fit;
}

/// Leaves the residuals in `b`.
template <class T, class S, class K>
fitted_columns<S> fit_columns(const K& k, const design_matrix<S>& a, const matrix_ref<S>& b,
                              const least_squares_options& options) {
  std::optional<fitted_columns<S>> quick = fit_by_normal_equations<T>(k, a, b, options);
  fitted_columns<S> fit = quick ? std::move(*quick) : fit_by_svd<T>(k, a, b, options);
  fit.residual_norms = norms_of(column_sizes(k, b));
  return fit;
}

}  // namespace paraxis::detail
