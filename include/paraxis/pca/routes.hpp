#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "paraxis/data/resident_table.hpp"
#include "paraxis/pca/input_rounding.hpp"
#include "paraxis/pca/metric.hpp"
#include "paraxis/pca/options.hpp"
#include "paraxis/pca/rules.hpp"
#include "paraxis/primitives/correlation/row_summary.hpp"
#include "paraxis/primitives/rotations/qr.hpp"
#include "paraxis/svd/randomized.hpp"
#include "paraxis/svd/spectrum.hpp"

// The routes from a table to its principal axes. Each tries its quickest form first, and moves on to a more
// accurate one when the variances that it found show that they cannot be trusted.
namespace paraxis::detail {

struct pca_solution {
  template <class T>
  static pca_solution start(column_summary moments, const pca_options& options) {
    pca_metric metric(moments, options);
    const pca_rules rules(moments, metric, options, std::numeric_limits<T>::epsilon());
    return {std::move(moments), std::move(metric), rules};
  }

  void accept(pca_method by, spectrum found) {
    method = by;
    axes = std::move(found);
    rules.tidy(axes.values);
    rank = rules.rank(axes.values);
    settled = true;
  }

  void accept(pca_method by, spectrum found, const gram_accuracy& accuracy) {
    accept(by, std::move(found));
    rank = rules.rank(axes.values, accuracy);
    settled = rules.settled_by(axes.values, accuracy);
  }

  [[nodiscard]] index_t kept() const { return rules.kept(axes.values); }

  column_summary moments;
  pca_metric metric;
  pca_rules rules;
  spectrum axes{};  ///< In working units; at least the kept ones.
  pca_method method = pca_method::automatic;
  index_t rank = 0;  ///< For `randomized`, of the kept axes only.
  bool settled = false;
  index_t rounding_axes = 0;  ///< Those after the rank whose variance is that of the table's rounding.
};

inline eigh_options solver_of(const pca_options& options) {
  return {.method = options.eigensolver, .progress = options.progress};
}

/// Lowers the rank past the trailing axes whose variance is explained by rounding the table to `T`.
/// `direction_of` copies an axis to the host, and is seldom needed.
template <class T>
void discount_rounding(pca_solution& solution, const pca_options& options,
                       const std::function<std::vector<double>(index_t axis)>& direction_of) {
  if (options.rank_tolerance) return;
  const input_rounding rounding(solution.moments, solution.metric, std::numeric_limits<T>::epsilon());
  const auto is_rounding = [&](index_t axis) {
    const double variance = solution.axes.values[axis];
    return variance <= rounding.ceiling() &&
           (variance <= rounding.limit(axis) || variance <= rounding.limit(axis, direction_of(axis)));
  };
  while (solution.rank > 1 && is_rounding(solution.rank - 1)) {
    solution.rules.limit_rank(--solution.rank);
    ++solution.rounding_axes;
  }
}

template <class T, any_executor K>
void discount_rounding(const K& k, pca_solution& solution, const pca_options& options) {
  discount_rounding<T>(solution, options, [&](index_t axis) {
    return download(k, solution.axes.vectors.cref().middle_rows(axis, 1));
  });
}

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
                    spectrum_of_gram(k, std::move(summary.matrix), solver_of(options)),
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
                    spectrum_by_gram(k, columns, {options.progress, "Gram matrix"}, solver_of(options)),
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
  require(options.column_weights.empty() || std::ssize(options.column_weights) == cols, "there are ",
          options.column_weights.size(), " column weights for ", cols, " columns");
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
pca_solution solve_pca(const K& k, const widening_ref<T>& x, const weighting& weights,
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
