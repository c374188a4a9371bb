#pragma once

#include <optional>

#include "paraxis/core/index.hpp"

namespace paraxis {

/// How k-means did with one number of clusters.
struct cluster_count_score {
  index_t clusters = 0;
  double inertia = 0;
  index_t iterations = 0;
  bool converged = false;

  /// These three are absent for one cluster.
  std::optional<double> silhouette{};
  std::optional<double> calinski_harabasz{};  ///< Also absent unless the rows outnumber the clusters.
  std::optional<double> davies_bouldin{};

  /// These two are absent unless classes were given.
  std::optional<double> accuracy{};
  std::optional<double> adjusted_rand{};
};

}  // namespace paraxis
