#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "paraxis/kmeans/scores/labelled_rows.hpp"

// The scores that set the spread within clusters against the distances between their means.
namespace paraxis::detail {

/// The clusters of positive weight, of which there are at least two. All is on the host.
struct cluster_spread {
  std::vector<double> weights;
  buffer<double> means;
  std::vector<double> radii;  ///< The mean distance of each one's rows from its mean.
  double within = 0;          ///< The weighted sum of all those distances' squares.
  double total_weight = 0;    ///< Unlike `weights`, in the caller's scale.
};

template <class T, cluster_kernels<T> K>
cluster_spread measure_spread(const K& k, const labelled_rows<T>& rows) {
  const buffer<double> means = packed_copy(k, rows.means.cref());
  const buffer<double> distances = k.template allocate<double>(rows.table.rows(), 2);
  k.for_entries(distances.rows(), 1,
                measure_from_means<T>{rows.table, rows.labels.of_row, means.cref(), distances.ref()});
  const buffer<double> totals =
      totals_by_cluster(k, plain_table(k, distances.cref(), rows.table.weights).table(), rows.labels);

  cluster_spread spread{
      {}, host_buffer<double>(std::ssize(rows.occupied), means.cols()), {}, 0, rows.weighted.total};
  for (const index_t cluster : rows.occupied) {
    std::copy_n(&rows.means.ref()(cluster, 0), means.cols(),
                &spread.means.ref()(std::ssize(spread.weights), 0));
    spread.weights.push_back(rows.weights[cluster]);
    spread.radii.push_back(totals.ref()(cluster, 0) / rows.weights[cluster]);
    spread.within += totals.ref()(cluster, 1);
  }
  return spread;
}

/// Nothing unless the rows outnumber the clusters.
inline std::optional<double> calinski_harabasz_of(const cluster_spread& spread) {
  const auto clusters = static_cast<double>(spread.weights.size());
  if (spread.total_weight <= clusters) return std::nullopt;
  const double weight = std::accumulate(spread.weights.begin(), spread.weights.end(), 0.0);
  const matrix_ref<const double> means = spread.means.cref();
  double between = 0;
  for (index_t col = 0; col < means.cols; ++col) {
    const auto gap = [&](index_t i) { return means(i, col) - means(0, col); };
    double middle = 0;
    for (index_t i = 0; i < means.rows; ++i) middle += spread.weights[i] * gap(i);
    middle /= weight;
    for (index_t i = 0; i < means.rows; ++i) between += spread.weights[i] * squared(gap(i) - middle);
  }
  if (between == 0) return 0;
  if (spread.within == 0) return std::numeric_limits<double>::infinity();
  return between / spread.within * ((spread.total_weight - clusters) / (clusters - 1));
}

template <cluster_kernels<double> K>
double davies_bouldin_of(const K& k, const cluster_spread& spread) {
  const buffer<double> means = packed_copy(k, spread.means.cref());
  const buffer<double> radii = upload(k, spread.radii);
  const buffer<double> worst = k.template allocate<double>(means.rows(), 1);
  for_distance_blocks(k, means.cref(), 0, {}, [&](index_t first, const matrix_ref<const double>& distances) {
    k.for_entries(distances.cols, 1, find_worst_overlap{distances, first, radii.data(), worst.data()});
  });
  const std::vector<double> ratios = fetch(k, worst);
  return std::accumulate(ratios.begin(), ratios.end(), 0.0) / static_cast<double>(ratios.size());
}

}  // namespace paraxis::detail
