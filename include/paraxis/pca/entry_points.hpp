#pragma once

#include "paraxis/backend/common/context.hpp"
#include "paraxis/data/table_ref.hpp"
#include "paraxis/pca/model.hpp"
#include "paraxis/primitives/correlation/running_summary.hpp"

namespace paraxis::detail {

template <class T, class K>
pca_model<T> fit_pca(const context<K>& where, const table_ref& x, const pca_options& options,
                     host_allocator<T> allocator);

/// The summary of the rows `before`, and of x's. The plan learns which products were too coarse.
template <class T, class K>
running_summary extend_summary(const context<K>& where, const table_ref& x, const running_summary& before,
                               reduction_plan& plan, const pca_options& options);

template <class T, class K>
running_summary join_summaries(const K& k, const running_summary& a, const running_summary& b);

/// It reports no progress.
template <class T, class K>
pca_model<T> solve_partial_fit(const K& k, const running_summary& summary, pca_options options,
                               host_allocator<T> allocator);

template <class T, class K>
void write_scores(const context<K>& where, const pca_model<T>& model, const table_ref& x,
                  const row_output<T>& scores, const progress_callback& progress);

template <class T, class K>
void write_reconstruction(const context<K>& where, const pca_model<T>& model, const table_ref& scores,
                          const matrix_ref<T>& x, const progress_callback& progress);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/pca/definitions.hpp"
#endif
