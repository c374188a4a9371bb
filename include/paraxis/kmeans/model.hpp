#pragma once

#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/data/per_device.hpp"
#include "paraxis/data/stored_matrix.hpp"

namespace paraxis::detail {

template <class T>
class prepared_centroids;

/// What `kmeans` holds. Only the labels and the prepared centroids may be on a device.
template <class T>
struct kmeans_model {
  stored_matrix<T> centroids;
  stored_vector<int> labels{};
  stored_vector<index_t> sizes{};
  stored_vector<double> weights{};
  double inertia = 0;
  index_t iterations = 0;
  bool converged = false;
  std::vector<warning> warnings{};
  bool has_labels = false;
  per_device<prepared_centroids<T>> prepared{};
};

/// What a fit is to do with the labels of its rows.
struct label_request {
  bool is_wanted = false;
  stored_vector<int>::allocator allocator{};
};

}  // namespace paraxis::detail
