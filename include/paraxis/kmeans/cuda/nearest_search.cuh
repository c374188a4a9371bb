#pragma once

#include <memory>
#include <optional>

#include "paraxis/kmeans/cuda/filtered_search.cuh"
#include "paraxis/kmeans/cuda/sorted_sums.cuh"
#include "paraxis/kmeans/cuda/tiled_step.cuh"
#include "paraxis/kmeans/kernels.hpp"

// Chooses among the kernels that label rows and sum clusters.
namespace paraxis::detail::cuda {

template <class T>
class device_search final : public nearest_search<T> {
 public:
  device_search(const executor& k, const cluster_table<T>& table, index_t clusters)
      : k_(k),
        table_(table),
        fused_(tiled_step<T>::plan(k.gpu(), table, clusters, step_work::labels_and_sums)) {
    if (!fused_) direct_ = tiled_step<T>::plan(k.gpu(), table, clusters, step_work::labels);
    if (!fused_ && !direct_) filtered_.emplace(k.gpu(), table, clusters);
  }

  void run(const nearest_job<T>& job, const stage& stage) override {
    const session& gpu = k_.gpu();
    stage.report(0.0);
    if (fused_) {
      fused_->run(gpu, job);
    } else {
      if (direct_) direct_->run(gpu, {job.centroids, job.labels});
      if (filtered_) filtered_->run(gpu, job.centroids, job.labels, stage);
      if (job.sums != nullptr) sum_by_sorting(gpu, table_, job.labels, job.centroids.rows, job.sums);
    }
    stage.report(1.0);
  }

  /// Only the fused kernel skips the steps that were queued past convergence.
  [[nodiscard]] index_t steps_ahead() const override { return fused_ ? 16 : 1; }

 private:
  executor k_;  ///< First, since the others' memory is freed in the order of its stream.
  cluster_table<T> table_;
  std::optional<tiled_step<T>> fused_;
  std::optional<tiled_step<T>> direct_;
  std::optional<filtered_search<T>> filtered_;
};

template <class T>
std::unique_ptr<nearest_search<T>> search_nearest(const executor& k, const cluster_table<T>& table,
                                                  index_t clusters, bool /*is_repeated*/) {
  return std::make_unique<device_search<T>>(k, table, clusters);
}

template <class T>
void sum_clusters(const executor& k, const cluster_table<T>& table, const int* labels,
                  const matrix_ref<double>& sums) {
  if (const auto tiled = tiled_step<T>::plan(k.gpu(), table, sums.rows, step_work::sums))
    return tiled->run(k.gpu(), {{}, nullptr, sums.data}, labels);
  sum_by_sorting(k.gpu(), table, labels, sums.rows, sums.data);
}

}  // namespace paraxis::detail::cuda
