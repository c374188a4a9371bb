#pragma once

#include <optional>
#include <span>
#include <utility>

#include "paraxis/pca/solution.hpp"
#include "paraxis/primitives/correlation/row_summary.hpp"

// The axes of a tall table, from its covariance matrix or its QR triangle.
namespace paraxis::detail {

/// PCA of whatever rows were reduced to `summary`. `products` says how a scatter matrix was formed.
template <class T, dense_kernels<T> K>
pca_solution solve_summary(const K& k, row_summary summary, precision products, const pca_options& options) {
  pca_solution solution = pca_solution::start<T>(std::move(summary.moments), options);
  scale_columns(k, summary, solution.metric.working_factors());
  if (summary.form == summary_form::triangle) {
    solution.accept(pca_method::qr,
                    spectrum_of_triangle(k, std::move(summary.matrix), {options.progress, "QR"}));
  } else {
    solution.accept(pca_method::covariance,
                    spectrum_of_gram(k, std::move(summary.matrix), solver_of<T>(options)),
                    gram_accuracy::of(products));
  }
  discount_rounding<T>(k, solution, options);
  return solution;
}

/// The one rule for a tall table's precision: each in `ladder` is tried until the variances show that it was
/// enough, and QR comes last. `scatter_at(products)` and `triangle_of(moments, if known)` summarise the rows.
template <class T, dense_kernels<T> K, class Scatter, class Triangle>
pca_solution solve_tall(const K& k, std::span<const precision> ladder, Scatter scatter_at,
                        Triangle triangle_of, const pca_options& options) {
  std::optional<column_summary> moments;
  for (const precision products : options.method == pca_method::qr ? ladder.first(0) : ladder) {
    pca_solution solution = solve_summary<T>(k, scatter_at(products), products, options);
    if (solution.settled || (options.method == pca_method::covariance && products == ladder.back()))
      return solution;
    moments = std::move(solution.moments);
  }
  return solve_summary<T>(k, triangle_of(std::move(moments)), precision::full, options);
}

/// A matrix can be read again for each precision.
template <class T, dense_kernels<T> K>
pca_solution solve_tall(const K& k, const widening_ref<T>& x, const weighting& weights,
                        const pca_options& options) {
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
