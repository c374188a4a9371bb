#pragma once

#include <span>
#include <vector>

#include "paraxis/kmeans/fit.hpp"
#include "paraxis/kmeans/scores/agreement.hpp"
#include "paraxis/kmeans/scores/count_score.hpp"
#include "paraxis/kmeans/scores/silhouette.hpp"
#include "paraxis/kmeans/scores/spread.hpp"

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
    score.accuracy = accuracy_of(label_pairs{classes, on_host});
    score.adjusted_rand = adjusted_rand_of(label_pairs{classes, on_host});
  }
  return score;
}

}  // namespace paraxis::detail
