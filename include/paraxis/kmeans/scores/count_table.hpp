#pragma once

#include <span>
#include <vector>

#include "paraxis/kmeans/scores/count_score.hpp"
#include "paraxis/kmeans/scores/spread.hpp"
#include "paraxis/kmeans/fit.hpp"
#include "paraxis/kmeans/scores/label_agreement.hpp"
#include "paraxis/kmeans/scores/silhouette.hpp"

namespace paraxis::detail {

template <class T, cluster_kernels<T> K>
cluster_count_score score_model(const K& k, const cluster_rows<T>& rows, const kmeans_model<T>& model,
                                const kmeans_options& options, std::span<const int> classes) {
  cluster_count_score score{options.clusters, model.inertia, model.iterations, model.converged};
  const matrix_ref<const int> labels = model.labels.ref();
  if (options.clusters > 1) {
    const labelled_rows<T> labelled(k, rows, {labels.data, options.clusters});
    const cluster_spread spread = measure_spread(k, labelled);
    score.silhouette = silhouette_of(k, labelled, {.seed = options.seed, .progress = options.progress});
    score.calinski_harabasz = calinski_harabasz_of(spread);
    score.davies_bouldin = davies_bouldin_of(k, spread);
  }
  if (!classes.empty()) {
    std::vector<int> on_host(labels.rows);
    k.copy(labels, packed_ref(on_host.data(), labels.rows, 1));
    const contingency counts = cross_tabulate(classes, on_host);
    score.accuracy = accuracy_of(counts);
    score.adjusted_rand = adjusted_rand_of(counts);
  }
  return score;
}

/// From `fewest` clusters up to those of the options.
template <class T, cluster_kernels<T> K>
std::vector<cluster_count_score> score_counts(const K& k, const matrix_ref<const T>& x,
                                              const weights_ref& weights, index_t fewest,
                                              kmeans_options options, std::span<const int> classes) {
  cluster_rows<T> rows(k, x, weights);
  // Scores go by arithmetic means, so they need no logarithms.
  const bool by_direction = options.centroid == centroid_kind::spherical;
  const weighted_rows<T> matrix{rows.table().values, weights};
  table_parts<T, K> table({k}, matrix, {});
  const cluster_parts framed(table, by_direction ? row_reading::direction : row_reading::plain,
                             options.progress);
  if (by_direction) rows.use_directions(k);
  rows.frame_like(framed.table());

  // The most clusters come first, so that a table with too few distinct rows fails at once.
  const index_t counts = options.clusters - fewest + 1;
  std::vector<cluster_count_score> scores;
  for (; options.clusters >= fewest; --options.clusters) {
    const kmeans_model<T> model = fit_exactly(table.where(), matrix, options, true);
    scores.push_back(score_model(k, rows, model, options, classes));
    stage(options.progress, "cluster counts").report(std::ssize(scores), counts);
  }
  return {scores.rbegin(), scores.rend()};
}

}  // namespace paraxis::detail
