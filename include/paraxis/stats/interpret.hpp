#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "paraxis/pca.hpp"
#include "paraxis/primitives/sparse/column_moments.hpp"
#include "paraxis/stats/entry_points.hpp"
#include "paraxis/stats/row_limits.hpp"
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

/// In a metric M, axis u's squared length u'M u = 1 is shared out by its terms.
template <class T>
void weigh_by_metric(const pca_model<T>& model, const metric_matrix& metric, index_t live_axes,
                     point_set& variables) {
  variables.metric_shares.setZero(variables.size(), variables.coordinates.cols());
  for (index_t col = 0; col < variables.size(); ++col) {
    variables.masses[col] = ref_of(metric.values())(col, col);
    for (index_t axis = 0; axis < live_axes && variables.distances[col] > 0; ++axis)
      variables.metric_shares(col, axis) =
          double{model.components.ref()(axis, col)} * model.factors.ref()(axis, col);
  }
}

template <class Model>
void take_inertia(const Model& model, pca_interpretation& found) {
  found.variances = model.deviations().template cast<double>().cwiseAbs2();
  found.cumulative_variance_ratio = found.variance_ratio = model.variance_ratio().template cast<double>();
  std::partial_sum(found.variance_ratio.begin(), found.variance_ratio.end(),
                   found.cumulative_variance_ratio.begin());
}

/// `place(placed)` finds so many rows' coordinates on axes with these deviations, which are 0 for a null one.
template <class Place>
row_set make_row_set(index_t rows, const Eigen::VectorXd& deviations, Place place) {
  row_set set;
  set.coordinates = eigen_matrix<Eigen::MatrixXd>(rows, deviations.size());
  Eigen::MatrixXd squares(rows, 2);
  placed_rows placed{eigen_ref(set.coordinates), eigen_ref(squares)};
  place(placed);
  set.coordinates *= placed.unit;
  set.distances = squares.col(0).cwiseSqrt() * placed.unit;
  set.masses.setZero(rows);
  set.q_residual = squares.col(1) * placed.unit * placed.unit;
  set.t_squared.setZero(rows);
  for (index_t axis = 0; axis < deviations.size() && deviations[axis] > 0; ++axis)
    set.t_squared += (set.coordinates.col(axis) / deviations[axis]).cwiseAbs2();
  return set;
}

/// The limit of Q for new rows, by cross-validation: each fitted row meets axes that were found without it.
template <class T, class Backend, class K>
double held_out_limit(const pca<T, Backend>& model, const K& k, const table_ref& x,
                      const pca_interpretation& found, double correction) {
  const Eigen::VectorXd& masses = found.rows.masses;
  std::vector<index_t> fitted;
  for (index_t row = 0; row < masses.size(); ++row) {
    if (masses[row] > 0) fitted.push_back(row);
  }
  const index_t count = std::ssize(fitted);
  if (count < 3) return std::numeric_limits<double>::infinity();
  const index_t folds = std::min<index_t>(count, 10);
  pca_options options = model.options();
  options.variance_share.reset();
  options.components = std::min(found.axes(), count - ceil_div(count, folds) - 1);
  options.ddof = 0;
  options.find_rank = false;
  if (x.sparse<T>() != nullptr || options.method == pca_method::lanczos)
    options.method = pca_method::automatic;

  Eigen::ArrayXd residuals(count);
  for (index_t fold = 0; fold < folds; ++fold) {
    Eigen::VectorXd rest = masses;
    for (index_t i = fold; i < count; i += folds) rest[fitted[i]] = 0;
    const Eigen::VectorXd deviations =
        Eigen::VectorXd::Constant(options.components.value_or(0), model.deviations()[0]);
    const Eigen::VectorXd all = make_row_set(masses.size(), deviations, [&](placed_rows& placed) {
                                  fit_and_place_rows<T>(k, {x.values, eigen_ref(std::as_const(rest))},
                                                        options, deviations[0], placed);
                                }).q_residual;
    for (index_t i = fold; i < count; i += folds) residuals[i] = all[fitted[i]];
  }
  return limit_of_residuals(residuals, masses(fitted), found.alpha) / (options.standardize ? correction : 1);
}

}  // namespace detail

/// Places the rows and variables of `x`, the table that `model` was fitted to, on its leading axes, with any
/// supplementary ones. Coordinates are never whitened. Throws `not_fitted` without a model, and
/// `invalid_input` for more axes than it has, for a sparse table with a `metric`, or where the means show
/// that this is another table or has other weights.
template <class T, class Backend, detail::dense_or_sparse X>
pca_interpretation interpret(const pca<T, Backend>& model, const X& x, interpret_options options = {}) {
  const index_t kept = model.components().rows();
  const index_t axes = options.axes.value_or(std::min<index_t>(kept, 5));
  detail::require(axes >= 1 && axes <= kept, axes, " axes were asked for, but the model has ", kept);
  detail::require(x.cols() == model.components().cols(), "the table has ", x.cols(),
                  " columns, but the model was fitted to ", model.components().cols());
  detail::require_alpha(options.alpha);
  const pca_options& fit = model.options();
  detail::require(!fit.metric || !detail::sparse_input<X>, "a metric takes a dense table, not a sparse one");
  static_assert(!detail::narrow_input<X>, "paraxis: interpret needs a table of the model's scalar type");
  const auto table = detail::table_input<T, Backend>(x);
  const auto k = detail::executor_for(model.backend());
  const std::vector<double> masses = detail::row_masses_of<T>(k, table.table(options.weights));
  detail::require_fit(options, x.rows(), x.cols());
  const detail::context<detail::executor_of<Backend>> here{k};
  const detail::column_summary summary =
      detail::sparse_input<X>
          ? detail::summarize_sparse_table<T>(here, table.table(options.weights), fit.progress)
          : detail::summarize_table<T>(here, table.table(options.weights), fit.progress);
  const column_moments<double> moments = detail::moments_from(summary);
  detail::require_fitted_rows(moments, model.mean());

  const index_t nonzero = (model.deviations().array() > 0).count();
  const bool knows_rank = model.has_rank();
  const index_t live = std::min({axes, nonzero, knows_rank ? model.rank() : axes});
  Eigen::VectorXd deviations = model.deviations().head(axes).template cast<double>();
  deviations.tail(axes - live).setZero();
  const Eigen::MatrixXd directions = model.components().topRows(axes).transpose().template cast<double>();
  const auto place = [&]<class U>(U, const detail::table_ref& rows, index_t count,
                                  const detail::stage& stage) {
    return detail::make_row_set(count, deviations, [&](detail::placed_rows& placed) {
      detail::place_rows<U>(k, rows, summary, fit, detail::eigen_ref(directions), deviations[0], placed,
                            stage);
    });
  };
  const auto place_extra = [&](const Eigen::MatrixXd& rows) {
    return place(0.0, {detail::eigen_ref(rows)}, rows.rows(), {});
  };

  pca_interpretation found{fit.standardize, options.alpha};
  detail::take_inertia(model, found);
  found.rows = place(T{}, table.table(), x.rows(), {fit.progress, "coordinates"});
  found.rows.masses = detail::eigen_vector<double>(masses);
  // What the fitted rows have beyond the rank is rounding.
  for (index_t row = 0; knows_rank && model.rank() <= axes && row < x.rows(); ++row) {
    if (found.rows.masses[row] == 0) continue;
    found.rows.coordinates.row(row).tail(axes - live).setZero();
    found.rows.q_residual[row] = 0;
  }
  found.variables = detail::fitted_variables(directions, deviations, moments, fit);
  if (fit.metric)
    detail::weigh_by_metric(detail::facade_access::model(model), fit.metric, live, found.variables);

  const supplement means = detail::category_means(model.backend(), x, options);
  const point_set& centres = place_extra(means.values);
  found.categories = centres;
  found.supplementary_rows = place_extra(options.supplementary_rows.values);
  found.supplementary_values = std::move(options.supplementary_variables.values);
  found.supplementary_variables = detail::place_variables(k, found.supplementary_values, found,
                                                          detail::ref_of(options.weights), fit.ddof);
  const double correction = detail::variance_correction(summary.weight, fit.ddof);
  detail::set_limits(found, live, correction);
  if (found.supplementary_rows.size() > 0 && axes < x.cols() &&
      detail::favours_fitted_rows(summary.rows, x.cols(), axes)) {
    found.supplementary_rows.q_residual_limit = std::max(
        found.rows.q_residual_limit, detail::held_out_limit(model, k, table.table(), found, correction));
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
