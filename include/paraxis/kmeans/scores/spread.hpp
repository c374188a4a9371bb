#pragma once

#include <Eigen/Core>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "paraxis/kmeans/scores/labelled_rows.hpp"

// The scores that set the spread within clusters against the distances between their means.
namespace paraxis::detail {

/// The clusters of positive weight, of which there are at least two.
struct cluster_spread {
  Eigen::VectorXd weights;
  Eigen::MatrixXd means;
  Eigen::VectorXd radii;    ///< The mean distance of each one's rows from its mean.
  double within = 0;        ///< The weighted sum of all those distances' squares.
  double total_weight = 0;  ///< Unlike `weights`, in the caller's scale.
};

template <class T, cluster_kernels<T> K>
cluster_spread measure_spread(const K& k, const labelled_rows<T>& rows) {
  const buffer<double> means = packed_copy(k, eigen_ref(rows.means));
  const buffer<double> distances = k.template allocate<double>(rows.table.rows(), 2);
  k.for_entries(distances.rows(), 1,
                measure_from_means<T>{rows.table, rows.labels.of_row, means.cref(), distances.ref()});
  const Eigen::MatrixXd totals =
      totals_by_cluster(k, plain_table(k, distances.cref(), rows.table.weights).table(), rows.labels);

  const index_t count = std::ssize(rows.occupied);
  cluster_spread spread{Eigen::VectorXd::Zero(count), Eigen::MatrixXd::Zero(count, means.cols()),
                        Eigen::VectorXd::Zero(count), totals.col(1).sum(), rows.weighted.total};
  for (index_t i = 0; i < count; ++i) {
    const index_t cluster = rows.occupied[i];
    spread.weights[i] = rows.weights[cluster];
    spread.means.row(i) = rows.means.row(cluster);
    spread.radii[i] = totals(cluster, 0) / rows.weights[cluster];
  }
  return spread;
}

/// Nothing unless the rows outnumber the clusters.
inline std::optional<double> calinski_harabasz_of(const cluster_spread& spread) {
  const auto clusters = static_cast<double>(spread.weights.size());
  if (spread.total_weight <= clusters) return std::nullopt;
  const double weight = spread.weights.sum();
  double between = 0;
  for (index_t col = 0; col < spread.means.cols(); ++col) {
    const Eigen::ArrayXd gaps = spread.means.col(col).array() - spread.means(0, col);
    const double middle = (spread.weights.array() * gaps).sum() / weight;
    between += (spread.weights.array() * (gaps - middle).square()).sum();
  }
  if (between == 0) return 0;
  if (spread.within == 0) return std::numeric_limits<double>::infinity();
  return between / spread.within * ((spread.total_weight - clusters) / (clusters - 1));
}

template <cluster_kernels<double> K>
double davies_bouldin_of(const K& k, const cluster_spread& spread) {
  const buffer<double> means = packed_copy(k, eigen_ref(spread.means));
  const buffer<double> radii = packed_copy(k, eigen_ref(spread.radii));
  const buffer<double> worst = k.template allocate<double>(means.rows(), 1);
  for_distance_blocks(k, means.cref(), 0, {}, [&](index_t first, const matrix_ref<const double>& distances) {
    k.for_entries(distances.cols, 1, find_worst_overlap{distances, first, radii.data(), worst.data()});
  });
  const std::vector<double> ratios = fetch(k, worst);
  return std::accumulate(ratios.begin(), ratios.end(), 0.0) / static_cast<double>(ratios.size());
}

}  // namespace paraxis::detail
