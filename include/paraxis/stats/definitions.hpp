#pragma once

#include <optional>
#include <vector>

#include "paraxis/pca/leading.hpp"
#include "paraxis/stats/distances.hpp"
#include "paraxis/stats/entry_points.hpp"
#include "paraxis/stats/figures.hpp"
#include "paraxis/stats/outlier_rules.hpp"
#include "paraxis/stats/row_placer.hpp"
#include "paraxis/stats/sparse_figures.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
column_figures describe_table(const context<K>& where, const table_ref& x, const describe_options& options) {
  where.ranks.require_same([&] { return serialize_options(options); });
  if (x.sparse<T>() != nullptr) return describe_sparse<T>(where, x, options);
  if (options.skip_missing)
    return describe_present_cells(where, weighted_rows<T>{x.dense<T>(), x.weights}, options);
  table_parts<T, K> table(where, x, selection_needs<T>(where, cols_of<T>(x)));
  table.hold_if_it_fits({options.progress, "reading"});
  require(table.can_be_read_again(), "the rows do not fit in memory, and quartiles need them more than once");
  return describe_parts(table, options);
}

template <class T, class K>
found_outliers flag_outliers(const K& k, const table_ref& table, const outlier_options& options) {
  validate(options);
  const weighting weights = weigh_table(k, table.dense<T>(), table.weights);
  found_outliers found{with_defaults(options)};
  std::optional<resident<T>> held;
  if (options.skip_missing) held.emplace(k, table.dense<T>());
  const matrix_ref<const T> x = held ? held->ref() : table.dense<T>();
  if (options.rule != outlier_rule::mahalanobis) {
    flag_cells(k, x, weights, options, found);
  } else if (options.skip_missing) {
    flag_distant_rows_with_gaps(k, x, weights, options, found);
  } else {
    flag_distant_rows(k, x, weights, options, found);
  }
  return found;
}

template <class T, class K>
std::vector<double> row_masses_of(const K& k, const table_ref& table) {
  const auto masses = [&](const auto& x) { return masses_of(k, weigh_table(k, x, table.weights), x.rows); };
  return table.sparse<T>() != nullptr ? masses(*table.sparse<T>()) : masses(table.dense<T>());
}

template <class T, class K>
void place_rows(const K& k, const table_ref& table, const column_summary& summary, const pca_options& options,
                const matrix_ref<const double>& axes, double first_deviation, placed_rows& placed,
                const stage& stage) {
  const buffer<double> mixed = options.metric ? small_product(options.metric.root(), axes) : buffer<double>();
  place_on_axes<T>(k, table, pca_metric(summary, options).maps(), options.metric,
                   options.metric ? mixed.cref() : axes, first_deviation, placed, stage);
}

template <class T, class K>
void fit_and_place_rows(const K& k, const table_ref& table, const pca_options& options,
                        double first_deviation, placed_rows& placed) {
  const pca_solution fit = [&] {
    if (table.sparse<T>() != nullptr) return solve_implicit_pca<T>(context<K>{k}, table, options);
    const widening_ref<T> x = table.dense<T>();
    const weighting weights = weigh_part(k, table.weights, x.rows);
    if (!options.metric) return solve_all_axes<T>(k, x, weights, options);
    reduction_plan plan = plan_for(options);
    return solve_running<T>(k, with_rows(k, {}, x, weights, plan, options.progress), options);
  }();
  const std::vector<double> axes = download(k, fit.axes.vectors.cref().middle_rows(0, fit.kept()));
  place_on_axes<T>(k, table, fit.metric.maps(), options.metric,
                   packed_ref(axes.data(), fit.axes.vectors.cols(), fit.kept(), column_major),
                   first_deviation, placed);
}

template <class K>
column_summary correlate_table(const K& k, const table_ref& table, stored_matrix<double>& correlation) {
  table_parts<double, K> parts({k}, table, {});
  return correlate(parts, {}, correlation);
}

}  // namespace paraxis::detail
