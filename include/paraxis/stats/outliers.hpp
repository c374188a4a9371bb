#pragma once

#include <limits>
#include <tuple>
#include <variant>
#include <vector>

#include "paraxis/algorithms/pca_routes.hpp"
#include "paraxis/primitives/pieces.hpp"
#include "paraxis/stats/fences.hpp"
#include "paraxis/stats/outlier_options.hpp"
#include "paraxis/tasks/row_measures.hpp"

namespace paraxis {
namespace detail {

inline void validate(const outlier_options& options) {
  const outlier_rule rule = options.rule;
  const bool has_factor = rule == outlier_rule::iqr || rule == outlier_rule::sigma;
  const bool is_test = rule == outlier_rule::grubbs || rule == outlier_rule::dixon;
  require(has_factor || !options.factor, "the ", name_of(rule), " rule takes no factor");
  require(is_test || rule == outlier_rule::mahalanobis || !options.alpha, "the ", name_of(rule),
          " rule takes no alpha");
  require((rule == outlier_rule::range) != options.ranges.empty(), "the ", name_of(rule), " rule ",
          options.ranges.empty() ? "needs a range for at least one column" : "takes no ranges");
  require(!is_test || std::holds_alternative<std::monostate>(ref_of(options.weights)), "the ", name_of(rule),
          " rule takes no weights");
  const double factor = options.factor.value_or(1);
  require(is_finite(factor) && factor >= 0, "the factor must be 0 or more, not ", factor);
  if (options.alpha) require_alpha(*options.alpha);
  for (const allowed_range& given : options.ranges) validate(given.range);
}

/// The rows of positive weight whose score exceeds `limit`.
template <memory_kernels K>
std::vector<index_t> rows_above(const K& k, const Eigen::VectorXd& scores, double limit,
                                const weighting& weights) {
  const std::vector<double> roots =
      weights.roots.data() != nullptr ? download(k, weights.roots.cref()) : std::vector<double>();
  std::vector<index_t> rows;
  for (index_t row = 0; row < scores.size(); ++row) {
    if (scores[row] > limit && (roots.empty() || roots[row] > 0)) rows.push_back(row);
  }
  return rows;
}

/// Has `measure(piece, out)` give a number to each row.
template <class T, memory_kernels K, class Measure>
Eigen::VectorXd measure_each_row(const K& k, const matrix_ref<const T>& x, const stage& stage,
                                 Measure measure) {
  auto measures = eigen_matrix<Eigen::VectorXd>(x.rows, 1);
  for_resident_pieces(k, x, 2 * x.cols, stage, [&](index_t first, const matrix_ref<const T>& piece) {
    const buffer<double> out = k.template allocate<double>(piece.rows, 1);
    measure(piece, out.data());
    k.copy(out.cref(), packed_ref(&measures[first], piece.rows, 1));
  });
  return measures;
}

template <class T, order_kernels<T> K>
void flag_cells(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                const outlier_options& options, outlier_list& found) {
  set_fences(k, x, weights, options, found);
  const buffer<value_range> fences = upload(k, found.fences);
  const Eigen::VectorXd counts =
      measure_each_row(k, x, {options.progress, "odd cells"}, [&](const auto& piece, auto* out) {
        k.for_items(piece.rows, count_odd_cells<T>{piece, fences.data(), out});
      });
  found.rows = rows_above(k, counts, 0, weights);
  for (const index_t row : found.rows) found.counts.push_back(static_cast<index_t>(counts[row]));
}

/// An axis that holds only rounding is divided by what that could be at most. Rounding then adds next to
/// nothing to a distance, but the one row in a million whose total is wrong still stands out.
template <class T, memory_kernels K>
std::vector<column_map> whitening_maps(const K& k, const pca_solution& pca) {
  const input_rounding rounding(pca.moments, pca.metric, std::numeric_limits<T>::epsilon());
  std::vector<column_map> maps(pca.rank + pca.rounding_axes);
  for (index_t axis = 0; axis < std::ssize(maps); ++axis) {
    const double variance =
        axis < pca.rank ? pca.axes.values[axis]
                        : 4 * rounding.limit(axis, download(k, pca.axes.vectors.cref().middle_rows(axis, 1)));
    maps[axis].factor = 1 / pca.metric.deviation_of(variance);
  }
  return maps;
}

/// Whitens along the principal axes of the standardised table, so that neither the columns' units nor a
/// singular covariance matter.
template <class T, dense_kernels<T> K>
void flag_distant_rows(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                       const outlier_options& options, outlier_list& found) {
  require(weights.rows.positive >= 2, "Mahalanobis distances need at least 2 rows");
  const pca_solution pca =
      solve_pca(k, x, weights, {.standardize = true, .ddof = options.ddof, .progress = options.progress});
  const double alpha = found.alpha.emplace(options.alpha.value_or(0.001));
  found.rank = pca.rank;
  require(pca.rank > 0, "Mahalanobis distances need a column that is not constant");
  const std::vector<column_map> whitening = whitening_maps<T>(k, pca);
  const buffer<column_map> before = upload(k, pca.metric.maps());
  const buffer<column_map> after = upload(k, whitening);
  const matrix_ref<const double> axes =
      pca.axes.vectors.cref().middle_rows(0, std::ssize(whitening)).transposed();
  found.squared_distances =
      measure_each_row(k, x, {options.progress, "distances"}, [&](const auto& piece, double* out) {
        const buffer<double> scores = k.template allocate<double>(piece.rows, axes.cols);
        // Only a row of weight 0 can fail to be finite.
        std::ignore = k.multiply(mapped_table<T>{piece, before.data()}, axes, precision::full, after.data(),
                                 scores.ref(), {});
        k.for_items(piece.rows, sum_row_squares{scores.cref(), out});
      });

  const double limit = found.limit.emplace(chi_squared_limit(static_cast<double>(pca.rank), alpha));
  found.rows = rows_above(k, found.squared_distances, limit, weights);
  if (pca.rank < x.cols) {
    found.warnings.push_back(
        {warning_kind::null_axes, concat("the covariance is singular, so distances are taken in the ",
                                         pca.rank, " of ", x.cols, " dimensions that the rows span")});
  }
  warn_if_out_of_reach(limit, weights, options.ddof, found);
}

}  // namespace detail

/// The rows of `x` that are odd by one rule.
template <detail::any_backend Backend, detail::matrix_input X>
outlier_list find_outliers(const Backend& backend, const X& x, const outlier_options& options = {}) {
  detail::validate(options);
  const detail::input<detail::scalar_of<X>, Backend> table(x);
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const detail::weighting weights = detail::weigh_table(k, table.ref(), detail::ref_of(options.weights));
  outlier_list found{options.rule};
  if (options.rule == outlier_rule::mahalanobis) {
    detail::flag_distant_rows(k, table.ref(), weights, options, found);
  } else {
    detail::flag_cells(k, table.ref(), weights, options, found);
  }
  return found;
}

}  // namespace paraxis
