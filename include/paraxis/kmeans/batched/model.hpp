#pragma once

#include <vector>

#include "paraxis/data/batch_view.hpp"
#include "paraxis/data/stored_matrix.hpp"

namespace paraxis::detail {

/// Whether a fit that ended so has centroids and labels.
constexpr bool has_centroids(batch_status status) {
  return status == batch_status::done || status == batch_status::too_few_rows;
}

/// What `batched_kmeans` holds. Only the labels may be on a device.
template <class T>
struct batched_kmeans_model {
  stored_matrix<T> centroids;   ///< Each fit's k rows, below those of the fit before.
  stored_batch<int> labels;     ///< A column for each fit.
  stored_batch<index_t> sizes;  ///< A column for each fit.
  stored_vector<double> inertias;
  stored_vector<index_t> iterations;
  std::vector<index_t> converged;  ///< 0 or 1. Threads could not share a vector of bool.
  std::vector<batch_status> statuses;
  bool has_labels = false;

  [[nodiscard]] index_t count() const { return std::ssize(statuses); }
  [[nodiscard]] index_t clusters() const { return sizes.rows(); }

  [[nodiscard]] matrix_ref<T> centroids_of(index_t fit) const {
    return centroids.ref().middle_rows(fit * clusters(), clusters());
  }
};

}  // namespace paraxis::detail
