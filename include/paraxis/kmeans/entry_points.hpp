#pragma once

#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/data/table_ref.hpp"
#include "paraxis/kmeans/model.hpp"
#include "paraxis/kmeans/options.hpp"

namespace paraxis::detail {

/// Reads the rows only once if they cannot be held, and either cannot be read again or are to go in
/// mini-batches.
template <class T, class K>
kmeans_model<T> fit_kmeans(const context<K>& where, const table_ref& x, const kmeans_options& options,
                           stored_vector<int>::allocator allocator);

/// Each row's nearest centroid. Only the options' `centroid` and `progress` are read.
template <class T, class K>
void serve_labels(const context<K>& where, const table_ref& x, const kmeans_model<T>& model,
                  const kmeans_options& options, const row_output<int>& labels);

/// The same for each row's `m` nearest centroids, where m is from 1 to k.
template <class T, class K>
void serve_nearest(const context<K>& where, const table_ref& x, const kmeans_model<T>& model,
                   const kmeans_options& options, index_t m, const row_output<int>& labels,
                   const row_output<T>& distances);

/// The same for each row's distance to each centroid.
template <class T, class K>
void serve_distances(const context<K>& where, const table_ref& x, const kmeans_model<T>& model,
                     const kmeans_options& options, const row_output<T>& distances);

/// `serve_labels` for centroids that are used once, and so are not kept prepared.
template <class T, class K>
void predict_labels(const context<K>& where, const table_ref& x, const matrix_ref<const T>& centroids,
                    const kmeans_options& options, const row_output<int>& labels);

/// Likewise for `serve_distances`.
template <class T, class K>
void measure_distances(const K& k, const table_ref& x, const matrix_ref<const T>& centroids,
                       const matrix_ref<T>& distances);

/// Writes each row's nearest centroid, and its Euclidean distance to it.
template <class T, class K>
void assign_to_centroids(const K& k, const table_ref& table, const matrix_ref<const T>& centroids,
                         const matrix_ref<int>& labels, const matrix_ref<T>& distances);

/// Writes the mean of each label's rows to `moved`, and returns the clusters' weights.
template <class T, class K>
std::vector<double> move_to_means(const K& k, const table_ref& table, const matrix_ref<const int>& labels,
                                  const matrix_ref<const T>& centroids, const matrix_ref<T>& moved);

/// The same, with the labels found in the same pass.
template <class T, class K>
std::vector<double> lloyd_step(const K& k, const table_ref& table, const matrix_ref<const T>& centroids,
                               const matrix_ref<int>& labels, const matrix_ref<T>& moved);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/kmeans/definitions.hpp"
#endif
