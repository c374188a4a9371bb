#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <utility>
#include <vector>

#include "paraxis/data/resident_table.hpp"
#include "paraxis/pca/tall.hpp"
#include "paraxis/primitives/rotations/qr.hpp"
#include "paraxis/svd/randomized.hpp"
#include "paraxis/svd/spectrum.hpp"

// The routes from a table to its principal axes. Each tries its quickest form first, and moves on to a more
// accurate one when the variances that it found show that they cannot be trusted.
namespace paraxis::detail {

/// A resident table that reads in working units, so that Z'Z is the covariance matrix.
template <class T>
class working_table {
 public:
  template <dense_kernels<T> K>
  working_table(const K& k, const widening_ref<T>& x, const weighting& weights, const pca_solution& solution)
      : x_(x), row_factors_(weights.roots.data()) {
    std::vector<double> factors = solution.metric.working_factors();
    const double normalizer = 1 / std::sqrt(weights.scaled_total());
    for (double& factor : factors) factor *= normalizer;
    maps_ = upload(k, centred_maps(solution.moments, factors));
  }

  [[nodiscard]] mapped_table<T> z() const { return {x_, maps_.data(), row_factors_}; }

 private:
  widening_ref<T> x_;
  const double* row_factors_;
  buffer<column_map> maps_;
};

/// Decomposes the n x n side of a resident Z in working units, and never forms anything p x p.
template <class T, class Z, dense_kernels<Z> K>
void solve_by_rows(const K& k, const mapped_table<Z>& z, const pca_options& options, pca_solution& solution) {
  const mapped_table<Z> columns = z.transposed();
  if (options.method != pca_method::qr) {
    solution.accept(pca_method::gram,
                    spectrum_by_gram(k, columns, {options.progress, "Gram matrix"}, solver_of<T>(options)),
                    gram_accuracy::of(precision::full));
  }
  if (!solution.settled && options.method != pca_method::gram) {
    solution.accept(pca_method::qr, spectrum_by_qr(k, columns, {options.progress, "QR"}));
  }
  discount_rounding<T>(solution, options, [&](index_t axis) {
    const buffer<double> direction = k.template allocate<double>(z.cols(), 1);
    left_vectors(k, columns, solution.axes, direction.ref(), {}, axis);
    return download(k, direction.cref());
  });

  buffer<double> axes = k.template allocate<double>(solution.kept(), z.cols());
  left_vectors(k, columns, solution.axes, axes.ref().transposed(), {options.progress, "axes"});
  // These axes lose orthogonality in proportion to the ratio of their largest variance to their smallest.
  constexpr double harmless_span = std::same_as<T, float> ? 1e7 : 1e3;
  if (!gram_accuracy{harmless_span, 0}.resolves(solution.axes.values, axes.rows())) {
    orthonormalize(k, axes.ref().transposed());
  }
  solution.axes.vectors = std::move(axes);
}

/// `x` is resident.
template <class T, dense_kernels<T> K>
pca_solution solve_wide(const K& k, const widening_ref<T>& x, const weighting& weights,
                        const pca_options& options) {
  pca_solution solution = pca_solution::start<T>(summarize_columns(k, x, weights, options.progress), options);
  solve_by_rows<T>(k, working_table<T>(k, x, weights, solution).z(), options, solution);
  return solution;
}

/// `x` is resident.
template <class T, dense_kernels<T> K>
pca_solution solve_randomized(const K& k, const widening_ref<T>& x, const weighting& weights,
                              const pca_options& options) {
  pca_solution solution = pca_solution::start<T>(summarize_columns(k, x, weights, options.progress), options);
  const working_table<T> table(k, x, weights, solution);
  const index_t axes = *options.components;
  const index_t spare = std::min(options.oversampling, std::min(weights.rows.positive - 1, x.cols) - axes);
  const sketch_plan plan{axes, axes + spare, options.power_steps, options.seed,
                         fastest_precision(k, x, weights.rows)};
  solution.accept(pca_method::randomized,
                  randomized_spectrum(k, table.z(), plan, {options.progress, "subspace iteration"}));
  discount_rounding<T>(k, solution, options);
  return solution;
}

inline void require_columns(index_t cols, const pca_options& options) {
  require_metric_size(cols, options);
  require(options.components.value_or(0) <= cols, options.components.value_or(0),
          " components were asked for, but ", cols, " columns have at most ", cols);
}

/// `rows` are those of positive weight.
inline void require_solvable(index_t rows, double weight, index_t cols, const pca_options& options) {
  require(rows >= 2, "PCA needs at least 2 rows, and there is ", rows);
  variance_correction(weight, options.ddof);
  const index_t most = std::min(rows - 1, cols);
  require(options.components.value_or(1) <= most, options.components.value_or(1),
          " components were asked for, but ", rows, " rows of ", cols, " columns have at most ", most);
  require_columns(cols, options);
}

inline bool takes_wide_route(index_t rows, index_t cols, const pca_options& options) {
  return options.method == pca_method::gram || (options.method != pca_method::covariance && cols > rows);
}

template <class T, dense_kernels<T> K>
pca_solution solve_all_axes(const K& k, const widening_ref<T>& x, const weighting& weights,
                            const pca_options& options) {
  const index_t rows = weights.rows.positive;
  require(rows >= 2 || rows == x.rows, "PCA needs at least 2 rows of positive weight, and there is ", rows);
  require_solvable(rows, weights.total, x.cols, options);
  if (options.method == pca_method::randomized)
    return solve_randomized(k, resident_table(k, x, x.order()).ref(), weights, options);
  return takes_wide_route(x.rows, x.cols, options)
             ? solve_wide(k, resident_table(k, x, x.order()).ref(), weights, options)
             : solve_tall(k, x, weights, options);
}

}  // namespace paraxis::detail
