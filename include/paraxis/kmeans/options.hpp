#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <string_view>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/core/optional_count.hpp"
#include "paraxis/core/serialization.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/kmeans/nearest.hpp"

namespace paraxis {

/// How a start's centroids are chosen from the rows.
enum class kmeans_init {
  automatic,  ///< `plus_plus`, or `scalable` for many clusters of many rows.
  plus_plus,  ///< Greedy k-means++: a pass over the table for each centroid.
  scalable,   ///< k-means||: a few passes gather candidates, and k-means++ chooses among those.
  random,     ///< Different rows, with chances in proportion to their weights.
};

enum class centroid_kind {
  mean,
  geometric,  ///< The exponential of the mean logarithm. Distances stay Euclidean.
  spherical,  ///< Rows and centroids are taken at length 1, so the largest cosine is the nearest.
};

constexpr std::string_view name_of(kmeans_init init) {
  constexpr std::string_view names[] = {"automatic", "plus_plus", "scalable", "random"};
  return names[static_cast<int>(init)];
}

constexpr std::string_view name_of(centroid_kind kind) {
  constexpr std::string_view names[] = {"mean", "geometric", "spherical"};
  return names[static_cast<int>(kind)];
}

/// Nothing, or a copy of a real Eigen matrix with a centroid in each row.
class starting_centroids {
 public:
  starting_centroids() = default;

  template <detail::eigen_dense X>
  starting_centroids(const X& centroids) : values_(centroids.template cast<double>()), are_given_(true) {}

  explicit operator bool() const noexcept { return are_given_; }
  [[nodiscard]] const Eigen::MatrixXd& values() const& noexcept { return values_; }
  [[nodiscard]] Eigen::MatrixXd values() const&& { return values_; }

 private:
  Eigen::MatrixXd values_;
  bool are_given_ = false;
};

struct kmeans_options {
  index_t clusters = 8;
  kmeans_init init = kmeans_init::automatic;
  /// If given, there is one start, from these.
  starting_centroids initial_centroids{};
  /// The start of least inertia is kept.
  index_t starts = 10;
  /// Steps in each start; with a `batch_size`, batches.
  index_t max_iterations = 300;
  /// A start ends when the centroids' squared shifts add up to at most this share of the mean column
  /// variance, and none is large beside that centroid's distance to the next.
  double tol = 1e-4;
  centroid_kind centroid = centroid_kind::mean;
  /// Mini-batch k-means: each step sees only this many rows, drawn at random.
  optional_count batch_size{};
  std::uint64_t seed = 0;

  progress_callback progress{};
};

namespace detail {

/// The checks that need no data.
inline void validate(const kmeans_options& options) {
  require(options.clusters >= 1, "the number of clusters must be at least 1, not ", options.clusters);
  require(options.clusters <= most_clusters, "there can be at most ", most_clusters, " clusters");
  require(options.starts >= 1, "the number of starts must be at least 1, not ", options.starts);
  require(options.max_iterations >= 1, "max_iterations must be at least 1, not ", options.max_iterations);
  require(is_finite(options.tol) && options.tol >= 0, "tol must be 0 or more, and finite, not ", options.tol);
  require(options.batch_size.value_or(1) >= 1, "the batch size must be at least 1, not ",
          options.batch_size.value_or(1));
  if (!options.initial_centroids) return;
  const Eigen::MatrixXd& given = options.initial_centroids.values();
  require(given.rows() == options.clusters, "the starting centroids have ", given.rows(), " rows, but ",
          options.clusters, " clusters are asked for; set the option `clusters` to match");
  require_finite_centroids(eigen_ref(given), "the starting centroids");
}

/// What the ranks of a distributed call must agree on.
inline parcel deciding_values(const kmeans_options& options) {
  const Eigen::MatrixXd& given = options.initial_centroids.values();
  return packed(options.clusters, options.init, std::vector(given.data(), given.data() + given.size()),
                options.starts, options.max_iterations, options.tol, options.centroid,
                options.batch_size.value_or(0), options.seed);
}

}  // namespace detail
}  // namespace paraxis
