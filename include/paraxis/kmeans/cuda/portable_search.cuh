#pragma once

#include <optional>

#include "paraxis/kmeans/cuda/filtered_search.cuh"
#include "paraxis/kmeans/cuda/tiled_step.cuh"

namespace paraxis::detail::cuda {

/// Labels rows on any card: short ones by direct differences, and others through the FP16 filter.
template <class T>
class portable_search {
 public:
  portable_search(const session& gpu, const cluster_table<T>& table, index_t clusters)
      : direct_(tiled_step<T>::plan(gpu, table, clusters, step_work::labels)) {
    if (!direct_) filtered_.emplace(gpu, table, clusters);
  }

  void run(const session& gpu, const matrix_ref<const T>& centroids, int* labels, const stage& stage) const {
    if (direct_) return direct_->run(gpu, {centroids, labels});
    filtered_->run(gpu, centroids, labels, stage);
  }

 private:
  std::optional<tiled_step<T>> direct_;
  std::optional<filtered_search<T>> filtered_;
};

}  // namespace paraxis::detail::cuda
