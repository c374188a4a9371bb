#pragma once

#include <memory>
#include <optional>

#include "paraxis/kmeans/cuda/portable_search.cuh"
#include "paraxis/kmeans/cuda/running_sums.cuh"
#include "paraxis/kmeans/cuda/skipping_search.cuh"
#include "paraxis/kmeans/cuda/sorted_sums.cuh"
#include "paraxis/kmeans/cuda/tiled_step.cuh"
#include "paraxis/kmeans/kernels.hpp"

// Chooses among the kernels that label rows and sum clusters.
namespace paraxis::detail::cuda {

template <class T>
class device_search final : public nearest_search<T> {
 public:
  device_search(const executor& k, const cluster_table<T>& table, index_t clusters, bool is_repeated)
      : k_(k), clusters_(clusters), is_repeated_(is_repeated) {
    take_rows(table);
  }

  bool take_rows(const cluster_table<T>& table) override {
    const session& gpu = k_.gpu();
    table_ = table;
    fused_ = tiled_step<T>::plan(gpu, table, clusters_, step_work::labels_and_sums);
    if (fused_) return true;
    if (is_repeated_ && running_sums<T>::suits(table, clusters_)) running_.emplace(gpu, table, clusters_);
    if (!wgmma_ && wgmma_search<T>::suits(gpu, table, clusters_))
      wgmma_.emplace(gpu, table.cols(), clusters_);
    if (wgmma_) {
      wgmma_->take_rows(gpu, table);
      if (is_repeated_ && skipping_search<T>::pays(table.cols(), clusters_))
        skipping_.emplace(gpu, table, clusters_);
    } else {
      portable_.emplace(gpu, table, clusters_);
    }
    return true;
  }

  void run(const nearest_job<T>& job, const stage& stage) override {
    const session& gpu = k_.gpu();
    stage.report(0.0);
    if (fused_) {
      fused_->run(gpu, job);
    } else {
      label(job, stage);
      if (job.sums != nullptr) sum(job);
    }
    stage.report(1.0);
  }

  /// Only the fused kernel skips the steps that were queued past convergence.
  [[nodiscard]] index_t steps_ahead() const override { return fused_ ? 16 : 1; }

  [[nodiscard]] bool always_writes_labels() const override { return !fused_; }

 private:
  void label(const nearest_job<T>& job, const stage& stage) {
    if (skipping_) return skipping_->run(k_.gpu(), *wgmma_, job.centroids, job.labels);
    if (wgmma_) return wgmma_->run(k_.gpu(), job.centroids, job.labels, job.slack);
    portable_->run(k_.gpu(), job.centroids, job.labels, stage);
  }

  void sum(const nearest_job<T>& job) {
    if (running_ && running_->update(k_.gpu(), job.labels, job.sums)) return;
    running_.reset();
    sum_by_sorting(k_.gpu(), table_, job.labels, job.centroids.rows, job.sums);
  }

  executor k_;  ///< First, since the others' memory is freed in the order of its stream.
  index_t clusters_;
  bool is_repeated_;
  cluster_table<T> table_;
  std::optional<tiled_step<T>> fused_;
  std::optional<wgmma_search<T>> wgmma_;
  std::optional<skipping_search<T>> skipping_;
  std::optional<portable_search<T>> portable_;
  std::optional<running_sums<T>> running_;
};

template <class T>
std::unique_ptr<nearest_search<T>> search_nearest(const executor& k, const cluster_table<T>& table,
                                                  index_t clusters, bool is_repeated) {
  if (table.is_sparse()) return sparse_clustering<T, executor>::search_nearest(k, table, clusters);
  return std::make_unique<device_search<T>>(k, table, clusters, is_repeated);
}

template <class T>
void sum_clusters(const executor& k, const cluster_table<T>& table, const int* labels,
                  const matrix_ref<double>& sums) {
  if (table.is_sparse()) return sum_sparse_clusters(k, table, labels, sums);
  if (const auto tiled = tiled_step<T>::plan(k.gpu(), table, sums.rows, step_work::sums))
    return tiled->run(k.gpu(), {{}, nullptr, sums.data}, labels);
  sum_by_sorting(k.gpu(), table, labels, sums.rows, sums.data);
}

}  // namespace paraxis::detail::cuda
