#pragma once

#include "paraxis/backend/common/context.hpp"
#include "paraxis/kmeans/batched/model.hpp"
#include "paraxis/kmeans/batched/options.hpp"
#include "paraxis/kmeans/batched/table_batch.hpp"

namespace paraxis::detail {

template <class T, class K>
batched_kmeans_model<T> fit_batch(const context<K>& where, const table_batch& batch,
                                  const kmeans_options& options, stored_batch<int>::allocator allocator);

/// Fills a column of `labels` for each table.
template <class T, class K>
void predict_batch(const context<K>& where, const table_batch& batch, const batched_kmeans_model<T>& model,
                   const kmeans_options& options, const matrix_ref<int>& labels);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/kmeans/batched/definitions.hpp"
#endif
