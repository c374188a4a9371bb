#pragma once

#include "paraxis/data/map_parts.hpp"
#include "paraxis/pca/entry_points.hpp"
#include "paraxis/pca/leading.hpp"
#include "paraxis/pca/projection.hpp"
#include "paraxis/pca/results.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
table_parts<T, K> parts_for_pca(const context<K>& where, const table_ref& x, const pca_options& options) {
  where.ranks.require_same([&] { return serialize_options(options); });
  const bool may_iterate =
      options.method == pca_method::randomized || options.method == pca_method::lanczos ||
      (may_truncate(options) && std::min(rows_of<T>(x), cols_of<T>(x)) > widest_always_dense);
  const bool needs_all = may_iterate || takes_wide_route(rows_of<T>(x), cols_of<T>(x), options);
  return parts_of<T>(where, x, needs_all && !options.metric);
}

template <class T, class K>
pca_model<T> fit_pca(const context<K>& where, const table_ref& x, const pca_options& options,
                     host_allocator<T> allocator) {
  if (is_implicit<T>(x))
    return make_pca_model<T>(where.k, solve_implicit_pca<T>(where, x, options), options, allocator);
  table_parts<T, K> table = parts_for_pca<T>(where, x, options);
  return make_pca_model<T>(where.k, solve_pca(table, options), options, allocator);
}

template <class T, class K>
running_summary extend_summary(const context<K>& where, const table_ref& x, const running_summary& before,
                               reduction_plan& plan, const pca_options& options) {
  table_parts<T, K> table = parts_for_pca<T>(where, x, options);
  running_summary summary = summarize_parts(table, before, plan, options.progress);
  if (summary.moments.rows > 0) require_columns(summary.cols(), options);
  return summary;
}

template <class T, class K>
running_summary join_summaries(const K& k, const running_summary& a, const running_summary& b) {
  return merge_summaries<T>(k, a, b);
}

template <class T, class K>
pca_model<T> solve_partial_fit(const K& k, const running_summary& summary, pca_options options,
                               host_allocator<T> allocator) {
  options.progress = {};
  return make_pca_model<T>(k, solve_running<T>(k, summary, options), options, allocator);
}

template <class T, class K>
void write_scores(const context<K>& where, const pca_model<T>& model, const table_ref& x,
                  const row_output<T>& scores, const progress_callback& progress) {
  if (const sparse_ref<T>* rows = x.sparse<T>())
    return project_sparse(where, model, *rows, std::get<matrix_ref<T>>(scores), {progress, "transform"});
  const matrix_ref<const T> axes = model.scoring_axes();
  map_parts<T>(where, x, scores, axes.rows, {}, progress, "transform",
               [&](const widening_ref<T>& rows, const matrix_ref<T>& out, const stage& stage) {
                 require_fitted_columns(rows, axes.cols, "the model was fitted to ");
                 project(where.k, rows, axes.transposed(), model.to_scores, out, stage);
               });
}

template <class T, class K>
void write_reconstruction(const context<K>& where, const pca_model<T>& model, const table_ref& scores,
                          const matrix_ref<T>& x, const progress_callback& progress) {
  const matrix_ref<const T> axes = model.components.cref();
  map_matrix(where, scores.widening<T>(), x, {}, progress, "inverse transform",
             [&](const widening_ref<T>& rows, const matrix_ref<T>& out, const stage& stage) {
               require(rows.cols == axes.rows, "the scores have ", rows.cols, " columns, but the model has ",
                       axes.rows, " axes");
               project(where.k, rows, axes, model.to_table, out, stage);
             });
}

}  // namespace paraxis::detail
