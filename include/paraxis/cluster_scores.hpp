#pragma once

#include <optional>

#include "paraxis/kmeans/scores/spread.hpp"
#include "paraxis/kmeans/scores/label_agreement.hpp"
#include "paraxis/kmeans/scores/silhouette.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"
#include "paraxis/data/label_list.hpp"
#include "paraxis/data/row_weights.hpp"

// Scores that judge a clustering. Labels are a `std::vector`, an Eigen vector or a view of `int`, and each
// distinct value is a cluster. The scores that read the table need two clusters, and use Euclidean distances.
namespace paraxis {

/// The share of rows that are right when clusters and classes are paired one to one in the best way.
inline double matched_accuracy(const detail::label_list& classes, const detail::label_list& labels) {
  return detail::accuracy_of(detail::cross_tabulate(classes.on_host(), labels.on_host()));
}

/// Hubert and Arabie's adjusted Rand index: 1 for the same partition, and about 0 for unrelated ones.
inline double adjusted_rand(const detail::label_list& classes, const detail::label_list& labels) {
  return detail::adjusted_rand_of(detail::cross_tabulate(classes.on_host(), labels.on_host()));
}

/// The same two from a table of counts: how many rows of each class are in each cluster.
inline double matched_accuracy(const Eigen::MatrixX<index_t>& counts) {
  return detail::accuracy_of(detail::cross_tabulate(counts));
}

inline double adjusted_rand(const Eigen::MatrixX<index_t>& counts) {
  return detail::adjusted_rand_of(detail::cross_tabulate(counts));
}

/// The mean of (b - a) / max(a, b), where a is a row's mean distance to the rest of its cluster, and b to the
/// nearest other cluster. A row that is alone scores 0. From -1 to 1, and higher is better.
template <detail::any_backend Backend, detail::matrix_input X>
double silhouette(const Backend& backend, const X& x, const detail::label_list& labels,
                  const silhouette_options& options = {}) {
  detail::require(options.sample_size.value_or(1) >= 1, "the sample size must be at least 1, not ",
                  options.sample_size.value_or(1));
  return detail::score_labels(
      detail::backend_traits<Backend>::kernels(backend),
      detail::input<detail::scalar_of<X>, Backend>(x).ref(), labels, detail::ref_of(options.weights),
      options.progress,
      [&](const auto& k, const auto& rows) { return detail::silhouette_of(k, rows, options); });
}

/// The variance between clusters over that within them, each by its degrees of freedom. Higher is better.
template <detail::any_backend Backend, detail::matrix_input X>
double calinski_harabasz(const Backend& backend, const X& x, const detail::label_list& labels,
                         const row_weights& weights = {}) {
  const auto ratio_of = [](const auto& k, const auto& rows) {
    if (const std::optional<double> ratio = detail::calinski_harabasz_of(detail::measure_spread(k, rows)))
      return *ratio;
    throw invalid_input(detail::concat("the Calinski-Harabasz score needs more rows than clusters, but ",
                                       rows.occupied.size(), " clusters have a total weight of ",
                                       rows.weighted.total));
  };
  return detail::score_labels(detail::backend_traits<Backend>::kernels(backend),
                              detail::input<detail::scalar_of<X>, Backend>(x).ref(), labels,
                              detail::ref_of(weights), {}, ratio_of);
}

/// The mean over clusters of the largest (r + s) / d, where r and s are its and another cluster's mean
/// distances from their means, which are d apart. Lower is better.
template <detail::any_backend Backend, detail::matrix_input X>
double davies_bouldin(const Backend& backend, const X& x, const detail::label_list& labels,
                      const row_weights& weights = {}) {
  return detail::score_labels(detail::backend_traits<Backend>::kernels(backend),
                              detail::input<detail::scalar_of<X>, Backend>(x).ref(), labels,
                              detail::ref_of(weights), {}, [](const auto& k, const auto& rows) {
                                return detail::davies_bouldin_of(k, detail::measure_spread(k, rows));
                              });
}

}  // namespace paraxis
