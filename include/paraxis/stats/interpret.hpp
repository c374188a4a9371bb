#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/pca.hpp"
#include "paraxis/stats/by_row.hpp"
#include "paraxis/stats/interpret_options.hpp"
#include "paraxis/stats/row_limits.hpp"
#include "paraxis/stats/row_placer.hpp"
#include "paraxis/stats/supplements.hpp"

namespace paraxis {
namespace detail {

/// Contributions and limits would be silently wrong for other rows than the fitted ones.
template <class T>
void require_fitted_rows(const column_moments<double>& moments, const Eigen::VectorX<T>& fitted_mean) {
  const Eigen::ArrayXd mean = moments.mean();
  const Eigen::ArrayXd slack = 1e-4 * moments.deviation(0).array() +
                               4 * std::numeric_limits<T>::epsilon() * mean.abs() +
                               std::numeric_limits<T>::min();
  require(
      ((mean - fitted_mean.template cast<double>().array()).abs() <= slack).all(),
      "these are not the table and weights that the PCA was fitted to; new rows go in supplementary_rows");
}

/// A variable's coordinates are its covariances with the whitened scores, after any standardising.
inline point_set fitted_variables(const Eigen::MatrixXd& axes, const Eigen::VectorXd& deviations,
                                  const column_moments<double>& moments, const pca_options& options) {
  point_set set{{},
                axes * deviations.asDiagonal(),
                moments.deviation(options.ddof),
                Eigen::VectorXd::Ones(axes.rows())};
  if (options.standardize) set.distances = set.distances.cwiseSign();
  if (!options.column_weights.empty()) set.masses = eigen_vector<double>(options.column_weights);
  set.coordinates =
      set.distances.cwiseSign().cwiseQuotient(set.masses.cwiseSqrt()).asDiagonal() * set.coordinates;
  return set;
}

template <class Model>
void take_inertia(const Model& model, pca_interpretation& found) {
  found.variances = model.deviations().template cast<double>().cwiseAbs2();
  found.cumulative_variance_ratio = found.variance_ratio = model.variance_ratio().template cast<double>();
  std::partial_sum(found.variance_ratio.begin(), found.variance_ratio.end(),
                   found.cumulative_variance_ratio.begin());
}

/// The limit of Q for new rows, by cross-validation: each fitted row meets axes that were found without it.
template <class T, class Backend, class K>
double held_out_limit(const pca<T, Backend>& model, const K& k, const matrix_ref<const T>& x,
                      const pca_interpretation& found, double correction) {
  const Eigen::VectorXd& masses = found.rows.masses;
  std::vector<index_t> fitted;
  for (index_t row = 0; row < x.rows; ++row) {
    if (masses[row] > 0) fitted.push_back(row);
  }
  const index_t count = std::ssize(fitted);
  if (count < 3) return std::numeric_limits<double>::infinity();
  const index_t folds = std::min<index_t>(count, 10);
  pca_options options = model.options();
  options.variance_share.reset();
  options.components = std::min(found.axes(), count - ceil_div(count, folds) - 1);
  options.ddof = 0;

  Eigen::ArrayXd residuals(count);
  for (index_t fold = 0; fold < folds; ++fold) {
    Eigen::VectorXd rest = masses;
    for (index_t i = fold; i < count; i += folds) rest[fitted[i]] = 0;
    const pca_solution part =
        solve_pca(k, x, weigh_column(k, eigen_ref(std::as_const(rest)), x.rows), options);
    auto axes = eigen_matrix<Eigen::MatrixXd>(x.cols, part.kept());
    k.copy(part.axes.vectors.cref().middle_rows(0, part.kept()), eigen_ref(axes).transposed());
    const Eigen::VectorXd deviations = Eigen::VectorXd::Constant(part.kept(), model.deviations()[0]);
    const Eigen::VectorXd all = row_placer(k, part.metric.maps(), axes, deviations).place(x).q_residual;
    for (index_t i = fold; i < count; i += folds) residuals[i] = all[fitted[i]];
  }
  return limit_of_residuals(residuals, masses(fitted), found.alpha) / (options.standardize ? correction : 1);
}

}  // namespace detail

/// Places the rows and variables of `x`, the table that `model` was fitted to, on its leading axes, with any
/// supplementary ones. Coordinates are never whitened.
template <class T, class Backend, detail::matrix_input X>
pca_interpretation interpret(const pca<T, Backend>& model, const X& x, interpret_options options = {}) {
  const index_t kept = model.components().rows();
  const index_t axes = options.axes.value_or(std::min<index_t>(kept, 5));
  detail::require(axes >= 1 && axes <= kept, axes, " axes were asked for, but the model has ", kept);
  detail::require(x.cols() == model.components().cols(), "the table has ", x.cols(),
                  " columns, but the model was fitted to ", model.components().cols());
  detail::require_alpha(options.alpha);
  const pca_options& fit = model.options();
  const detail::input<T, Backend> table(x);
  const auto k = detail::backend_traits<Backend>::kernels(model.backend());
  const detail::weighting weights = detail::weigh_table(k, table.ref(), detail::ref_of(options.weights));
  detail::require_fit(options, x.rows(), x.cols());
  const detail::column_summary summary = detail::summarize_columns(k, table.ref(), weights, fit.progress);
  const column_moments<double> moments = detail::moments_from(summary);
  detail::require_fitted_rows(moments, model.mean());

  const index_t nonzero = (model.deviations().array() > 0).count();
  const bool knows_rank = model.method() != pca_method::randomized;
  const index_t live = std::min({axes, nonzero, knows_rank ? model.rank() : axes});
  Eigen::VectorXd deviations = model.deviations().head(axes).template cast<double>();
  deviations.tail(axes - live).setZero();
  const Eigen::MatrixXd directions = model.components().topRows(axes).transpose().template cast<double>();
  const detail::row_placer placer(k, detail::pca_metric(summary, fit).maps(), directions, deviations);

  pca_interpretation found{fit.standardize, options.alpha};
  detail::take_inertia(model, found);
  found.rows = placer.place(table.ref(), {fit.progress, "coordinates"});
  found.rows.masses = detail::masses_of(k, weights, x.rows());
  // What the fitted rows have beyond the rank is rounding.
  for (index_t row = 0; knows_rank && model.rank() <= axes && row < x.rows(); ++row) {
    if (found.rows.masses[row] == 0) continue;
    found.rows.coordinates.row(row).tail(axes - live).setZero();
    found.rows.q_residual[row] = 0;
  }
  found.variables = detail::fitted_variables(directions, deviations, moments, fit);

  const supplement means = detail::category_means(model.backend(), x, options);
  const point_set& centres = placer.place(detail::eigen_ref(means.values));
  found.categories = centres;
  found.supplementary_rows = placer.place(detail::eigen_ref(options.supplementary_rows.values).read_only());
  found.supplementary_values = std::move(options.supplementary_variables.values);
  found.supplementary_variables = detail::place_variables(k, found.supplementary_values, found,
                                                          detail::ref_of(options.weights), fit.ddof);
  const double correction = detail::variance_correction(weights.total, fit.ddof);
  detail::set_limits(found, live, correction);
  if (found.supplementary_rows.size() > 0 && axes < x.cols() &&
      detail::favours_fitted_rows(weights.rows.positive, x.cols(), axes)) {
    found.supplementary_rows.q_residual_limit = std::max(
        found.rows.q_residual_limit, detail::held_out_limit(model, k, table.ref(), found, correction));
  }

  found.rows.names = std::move(options.names.rows);
  found.variables.names = std::move(options.names.variables);
  found.categories.names = means.names;
  found.supplementary_rows.names =
      detail::names_after(options.supplementary_rows.names, x.rows(), found.supplementary_rows.size());
  found.supplementary_variables.names = detail::names_after(options.supplementary_variables.names, x.cols(),
                                                            found.supplementary_variables.size());
  found.categorical_variables = std::move(options.categorical_variables);
  return found;
}

}  // namespace paraxis
