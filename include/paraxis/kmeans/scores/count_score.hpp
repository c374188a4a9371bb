#pragma once

#include <optional>

#include "paraxis/core/index.hpp"

namespace paraxis {

/// How k-means did with one number of clusters.
struct cluster_count_score {
  index_t clusters = 0;    ///< k.
  double inertia = 0;      ///< As `kmeans` gives it.
  index_t iterations = 0;  ///< Likewise.
  bool converged = false;  ///< Likewise.

  std::optional<double> silhouette{};  ///< Absent for one cluster.
  /// Absent for one cluster, or unless the rows' weight exceeds k.
  std::optional<double> calinski_harabasz{};
  std::optional<double> davies_bouldin{};  ///< Absent for one cluster.

  std::optional<double> accuracy{};       ///< `matched_accuracy`. Absent unless classes were given.
  std::optional<double> adjusted_rand{};  ///< Likewise.
};

}  // namespace paraxis
