#pragma once

#include <optional>
#include <span>
#include <vector>

#include "paraxis/kmeans/scores/count_table.hpp"
#include "paraxis/kmeans/scores/entry_points.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
double silhouette_score(const K& k, const table_ref& x, const matrix_ref<const int>& labels,
                        const silhouette_options& options) {
  require(options.sample_size.value_or(1) >= 1, "the sample size must be at least 1, not ",
          options.sample_size.value_or(1));
  return score_labels<T>(k, x, labels, options.progress,
                         [&](const labelled_rows<T>& rows) { return silhouette_of(k, rows, options); });
}

template <class T, class K>
double calinski_harabasz_score(const K& k, const table_ref& x, const matrix_ref<const int>& labels) {
  return score_labels<T>(k, x, labels, {}, [&](const labelled_rows<T>& rows) {
    if (const std::optional<double> ratio = calinski_harabasz_of(measure_spread(k, rows))) return *ratio;
    throw invalid_input(concat("the Calinski-Harabasz score needs more rows than clusters, but ",
                               rows.occupied.size(), " clusters have a total weight of ",
                               rows.weighted.total));
  });
}

template <class T, class K>
double davies_bouldin_score(const K& k, const table_ref& x, const matrix_ref<const int>& labels) {
  return score_labels<T>(k, x, labels, {}, [&](const labelled_rows<T>& rows) {
    return davies_bouldin_of(k, measure_spread(k, rows));
  });
}

template <class T, class K>
std::vector<cluster_count_score> score_counts(const K& k, const table_ref& x, index_t fewest,
                                              kmeans_options options, std::span<const int> classes) {
  cluster_rows<T> rows(k, x.widening<T>(), x.weights);
  // Scores go by arithmetic means, so they need no logarithms.
  const bool by_direction = options.centroid == centroid_kind::spherical;
  const weighted_rows<T> matrix{rows.table().values, x.weights};
  table_parts<T, K> table({k}, matrix, {});
  const cluster_parts framed(table, by_direction ? row_reading::direction : row_reading::plain,
                             options.progress);
  if (by_direction) rows.use_directions(k);
  rows.frame_like(framed.table());

  require_room_for(framed.all_rows(), fewest, options.max_cluster_size);

  // The most clusters come first, so that a table with too few distinct rows fails at once.
  const index_t counts = options.clusters - fewest + 1;
  std::vector<cluster_count_score> scores;
  for (; options.clusters >= fewest; --options.clusters) {
    const kmeans_model<T> model = fit_exactly(table.where(), matrix, options, {true});
    scores.push_back(score_model(k, rows, model, options, classes));
    stage(options.progress, "cluster counts").report(std::ssize(scores), counts);
  }
  return {scores.rbegin(), scores.rend()};
}

}  // namespace paraxis::detail
