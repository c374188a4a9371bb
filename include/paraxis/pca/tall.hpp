#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "paraxis/pca/solution.hpp"
#include "paraxis/primitives/correlation/axis_errors.hpp"
#include "paraxis/primitives/correlation/digit_summary.hpp"
#include "paraxis/primitives/correlation/row_summary.hpp"

// The axes of a tall table, from its covariance matrix or its QR triangle.
namespace paraxis::detail {

/// In working units.
inline std::vector<column_spread> column_spreads(const pca_solution& solution, const scatter_error& error) {
  std::vector<column_spread> columns(solution.moments.columns.size());
  for (index_t col = 0; col < std::ssize(columns); ++col) {
    const double variance = solution.metric.working_variances()[col];
    columns[col] = {variance, solution.moments.columns[col].offset * solution.metric.working_factors()[col],
                    error.noise.empty() ? 0 : error.noise[col] * variance};
  }
  return columns;
}

/// Accepts the spectrum of a covariance matrix, which is settled only if its rounding errors allow.
template <class T, dense_kernels<T> K>
void accept_covariance(const K& k, spectrum found, const scatter_error& error, pca_solution& solution) {
  const std::vector<column_spread> columns = column_spreads(solution, error);
  gram_accuracy accuracy = gram_accuracy::of(error.products);
  // The rank needs a bound for all the axes at once, which the noise's Frobenius norm gives.
  double noise = 0;
  for (const column_spread& column : columns) noise += column.noise;
  if (noise > 0)
    accuracy.noise = std::max(accuracy.noise, 4 * std::sqrt(noise / solution.metric.working_total()));

  solution.accept(pca_method::covariance, std::move(found), accuracy);
  if (!solution.settled) return;
  const auto kept = solution.axes.vectors.cref().middle_rows(0, solution.rules.varying(solution.axes.values));
  solution.settled =
      axes_are_accurate(k, solution.axes.values, kept, columns, error.share(), variance_tolerance<T>);
}

/// PCA of whatever rows were reduced to `summary`.
template <class T, dense_kernels<T> K>
pca_solution solve_summary(const K& k, row_summary summary, const pca_options& options) {
  pca_solution solution = pca_solution::start<T>(std::move(summary.moments), options);
  scale_columns(k, summary, solution.metric.working_factors());
  if (summary.form == summary_form::triangle) {
    solution.accept(pca_method::qr,
                    spectrum_of_triangle(k, std::move(summary.matrix), {options.progress, "QR"}));
  } else {
    accept_covariance<T>(k, spectrum_of_gram(k, std::move(summary.matrix), solver_of<T>(options)),
                         summary.error, solution);
  }
  discount_rounding<T>(k, solution, options);
  return solution;
}

/// The one rule for a tall table's precision: each in `ladder` is tried until the axes show that it was
/// enough, and QR comes last. `scatter_at(products)` and `triangle_of(moments, if known)` summarise the rows.
template <class T, dense_kernels<T> K, class Scatter, class Triangle>
pca_solution solve_tall(const K& k, std::span<const precision> ladder, Scatter scatter_at,
                        Triangle triangle_of, const pca_options& options) {
  std::optional<column_summary> moments;
  for (const precision products : options.method == pca_method::qr ? ladder.first(0) : ladder) {
    row_summary summary = scatter_at(products);
    const bool is_last = products == ladder.back();
    if (!is_last && summary.error.share() > variance_tolerance<T>) continue;  // No axis could pass.
    pca_solution solution = solve_summary<T>(k, std::move(summary), options);
    if (solution.settled || (options.method == pca_method::covariance && is_last)) return solution;
    moments = std::move(solution.moments);
  }
  return solve_summary<T>(k, triangle_of(std::move(moments)), options);
}

/// A matrix can be read again for each precision, so digits are worth a try before them.
template <class T, dense_kernels<T> K>
pca_solution solve_tall(const K& k, const widening_ref<T>& x, const weighting& weights,
                        const pca_options& options) {
  if constexpr (digit_kernels<K, T>) {
    if (options.method != pca_method::qr && suits_digits(k, x, weights.rows) &&
        digits_may_resolve(k, x, weights.rows.positive, options.components.value_or(x.cols))) {
      pca_solution solution =
          solve_summary<T>(k, summarize_by_digits(k, x, weights, options.progress), options);
      if (solution.settled) return solution;
    }
  }
  const auto scatter_at = [&](precision products) {
    return summarize_scatter(k, x, weights, products, options.progress);
  };
  const auto triangle_of = [&](std::optional<column_summary> moments) {
    if (!moments) moments = summarize_columns(k, x, weights, options.progress);
    return summarize_triangle(k, x, weights, std::move(*moments), options.progress);
  };
  return solve_tall<T>(k, precision_ladder(k, x, weights.rows), scatter_at, triangle_of, options);
}

}  // namespace paraxis::detail
