#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/eigh/sign_rule.hpp"
#include "paraxis/pca/model.hpp"
#include "paraxis/pca/null_axis.hpp"
#include "paraxis/pca/routes.hpp"
#include "paraxis/pca/warnings.hpp"

// From a solution in working units to a model.
namespace paraxis::detail {

/// The same map with no more prescale than its result needs. The prescale that suited a table of tiny values
/// would overflow on new rows of ordinary ones.
inline column_map for_any_rows(column_map map) {
  if (map.prescale <= 1 || map.factor >= 1) return map;
  const double relief = std::max(1 / map.prescale, power_of_two_within(map.factor));
  return {map.prescale * relief, map.origin * relief, map.factor / relief, map.offset};
}

template <class T, dense_kernels<T> K>
pca_model<T> make_pca_model(const K& k, const pca_solution& solution, const pca_options& options,
                            host_allocator<T> allocator) {
  const pca_metric& metric = solution.metric;
  const index_t found = solution.kept();
  const bool adds_axis = options.null_axis && !options.components && !options.variance_share &&
                         found < std::ssize(metric.maps());
  const index_t kept = found + (adds_axis ? 1 : 0);
  const auto of_kept_axes = [&](const std::vector<double>& values) {
    std::vector<double> leading(values.begin(), values.begin() + found);
    leading.resize(kept);
    return leading;
  };
  const std::vector<double> variances = of_kept_axes(solution.axes.values);
  const auto scale_of = [](const column_map& map) { return 1 / map.factor / map.prescale; };

  pca_model<T> model;
  model.components = stored_matrix<T>(kept, std::ssize(metric.maps()), allocator);
  const matrix_ref<const double> axes = solution.axes.vectors.cref().middle_rows(0, found);
  if (options.metric) {
    write_metric_axes(k, axes.transposed(), options.metric, model);
  } else {
    write_with_signs(k, axes, model.components.ref().middle_rows(0, found));
    if (adds_axis) write_null_axis(k, axes.transposed(), model.components.ref().middle_rows(found, 1));
  }
  model.variances =
      stored_vector<T>::of(variances, [&](double variance) { return metric.variance_of(variance); });
  model.deviations =
      stored_vector<T>::of(variances, [&](double variance) { return metric.deviation_of(variance); });
  model.variance_ratio = stored_vector<T>::of(
      variances, [&](double variance) { return variance > 0 ? variance / metric.working_total() : 0; });
  model.mean = stored_vector<T>::of(solution.moments.columns, &column_moment::mean);
  model.scale = stored_vector<T>::of(metric.maps(), scale_of);
  if (!solution.axes.residuals.empty())
    model.residuals = stored_vector<T>::of(of_kept_axes(solution.axes.residuals));
  model.rows = solution.moments.rows;
  model.weight = solution.moments.weight;
  if (solution.knows_rank()) model.rank = solution.rank;
  model.method = solution.method;
  model.warnings = pca_warnings<T>(solution, options);

  model.to_scores.before.resize(metric.maps().size());
  model.to_table.after.resize(metric.maps().size());
  for (index_t col = 0; col < model.mean.rows(); ++col) {
    model.to_scores.before[col] = for_any_rows(metric.maps()[col]);
    model.to_table.after[col] = {scale_of(metric.maps()[col]), -solution.moments.columns[col].mean()};
  }
  for (index_t axis = 0; options.whiten && axis < kept; ++axis) {
    const double deviation = axis < solution.rank ? metric.deviation_of(variances[axis]) : 0;
    const double prescale = prescale_for<double>(deviation, deviation);
    model.to_scores.after.push_back({prescale, 0, deviation > 0 ? 1 / (deviation * prescale) : 0});
    model.to_table.before.push_back({.factor = deviation});
  }
  return model;
}

}  // namespace paraxis::detail
