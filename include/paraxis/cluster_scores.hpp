#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <optional>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/data/label_list.hpp"
#include "paraxis/kmeans/scores/agreement.hpp"
#include "paraxis/kmeans/scores/entry_points.hpp"

// Scores that judge a clustering. Labels are a `std::vector`, an Eigen vector or a view of `int`, and each
// distinct value is a cluster. The scores that read the table need two clusters, and use Euclidean distances.
namespace paraxis {

/// The share of rows that are right when clusters and classes are paired one to one in the best way. Throws
/// `invalid_input` if the two lists are empty, differ in length, or are not on the host.
inline double matched_accuracy(const detail::label_list& classes, const detail::label_list& labels) {
  return detail::accuracy_of(detail::label_pairs{classes.on_host(), labels.on_host()});
}

/// Hubert and Arabie's adjusted Rand index: 1 for the same partition, and about 0 for unrelated ones. Throws
/// as `matched_accuracy` does.
inline double adjusted_rand(const detail::label_list& classes, const detail::label_list& labels) {
  return detail::adjusted_rand_of(detail::label_pairs{classes.on_host(), labels.on_host()});
}

/// The same from a table of counts: how many rows of each class are in each cluster. Throws `invalid_input`
/// if a count is negative, or all are 0.
inline double matched_accuracy(const Eigen::MatrixX<index_t>& counts) {
  return detail::accuracy_of(detail::eigen_ref(counts));
}

/// The same from a table of counts, as for `matched_accuracy`.
inline double adjusted_rand(const Eigen::MatrixX<index_t>& counts) {
  return detail::adjusted_rand_of(detail::eigen_ref(counts));
}

/// The mean of (b - a) / max(a, b), where a is a row's mean distance to the rest of its cluster, and b to the
/// nearest other cluster. A row that is alone scores 0. From -1 to 1, and higher is better.
///
/// `labels` has one for each row of `x`, and each distinct value is a cluster. Distances are Euclidean.
/// Throws `invalid_input` for fewer than two clusters.
template <detail::any_backend Backend, detail::matrix_input X>
double silhouette(const Backend& backend, const X& x, const detail::label_list& labels,
                  const silhouette_options& options = {}) {
  using T = detail::widened_scalar<X>;
  return detail::silhouette_score<T>(detail::executor_for(backend),
                                     detail::table_input<T, Backend>(x).table(options.weights),
                                     labels.column(), options);
}

/// The variance between clusters over that within them, each by its degrees of freedom. Higher is better.
/// Labels are as for `silhouette`. Throws `invalid_input` unless there are at least two clusters, and the
/// rows' total weight exceeds the number of clusters.
template <detail::any_backend Backend, detail::matrix_input X>
double calinski_harabasz(const Backend& backend, const X& x, const detail::label_list& labels,
                         const row_weights& weights = {}) {
  using T = detail::widened_scalar<X>;
  return detail::calinski_harabasz_score<T>(
      detail::executor_for(backend), detail::table_input<T, Backend>(x).table(weights), labels.column());
}

/// The mean over clusters of the largest (r + s) / d, where r and s are its and another cluster's mean
/// distances from their means, which are d apart. Lower is better. Labels are as for `silhouette`. Throws
/// `invalid_input` for fewer than two clusters.
template <detail::any_backend Backend, detail::matrix_input X>
double davies_bouldin(const Backend& backend, const X& x, const detail::label_list& labels,
                      const row_weights& weights = {}) {
  using T = detail::widened_scalar<X>;
  return detail::davies_bouldin_score<T>(detail::executor_for(backend),
                                         detail::table_input<T, Backend>(x).table(weights), labels.column());
}

}  // namespace paraxis

PARAXIS_END_HEADER
