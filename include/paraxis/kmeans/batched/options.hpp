#pragma once

#include "paraxis/kmeans/options.hpp"

// A batch takes `kmeans_options`, whose starting centroids are those of every fit, or of each in turn.
namespace paraxis::detail {

/// Gives each fit its own options. The batch's must outlast this.
class fit_options {
 public:
  explicit fit_options(const kmeans_options& batch)
      : common_(batch), given_(ref_of(batch.initial_centroids.values())) {
    if (given_.rows > batch.clusters) common_.initial_centroids = {};
  }

  [[nodiscard]] kmeans_options of(index_t fit, const progress_callback& progress = {}) const {
    kmeans_options own = common_;
    if (given_.rows > own.clusters)
      own.initial_centroids = starting_centroids(given_.middle_rows(fit * own.clusters, own.clusters));
    own.progress = progress;
    return own;
  }

 private:
  kmeans_options common_;
  matrix_ref<const double> given_;
};

/// The checks that need no data.
inline void validate_batch(const kmeans_options& options) {
  check_each_option(options);
  const matrix_ref<const double> given = ref_of(options.initial_centroids.values());
  require(given.rows % options.clusters == 0, "the starting centroids have ", given.rows,
          " rows, which is not ", options.clusters, " for each fit; set the option `clusters` to match");
  require_finite_centroids(given, "the starting centroids");
  validate(fit_options(options).of(0));
}

}  // namespace paraxis::detail
