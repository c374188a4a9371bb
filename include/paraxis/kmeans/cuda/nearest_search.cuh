#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "paraxis/kmeans/cuda/filtered_search.cuh"
#include "paraxis/kmeans/cuda/sorted_sums.cuh"
#include "paraxis/kmeans/cuda/tiled_step.cuh"

// Chooses among the kernels that label rows and sum clusters.
namespace paraxis::detail::cuda {

template <class T>
struct nearest_search<T>::state {
  std::shared_ptr<session> gpu;  ///< First, since the others' memory is freed in the order of its stream.
  cluster_table<T> table;
  std::optional<tiled_step<T>> fused = {};
  std::optional<tiled_step<T>> direct = {};
  std::optional<filtered_search<T>> filtered = {};
};

template <class T>
nearest_search<T>::nearest_search(std::shared_ptr<session> gpu, const cluster_table<T>& table,
                                  index_t clusters)
    : state_(std::make_shared<state>(state{std::move(gpu), table})) {
  state& own = *state_;
  own.fused = tiled_step<T>::plan(*own.gpu, table, clusters, step_work::labels_and_sums);
  if (!own.fused) own.direct = tiled_step<T>::plan(*own.gpu, table, clusters, step_work::labels);
  if (!own.fused && !own.direct) own.filtered.emplace(*own.gpu, table, clusters);
}

/// Only the fused kernel skips a step that has been called off.
template <class T>
index_t nearest_search<T>::steps_ahead() const {
  return state_->fused ? 16 : 1;
}

template <class T>
void nearest_search<T>::run(const nearest_job<T>& job, const stage& stage) {
  const state& own = *state_;
  stage.report(0.0);
  if (own.fused) {
    own.fused->run(*own.gpu, job);
  } else {
    if (own.direct) own.direct->run(*own.gpu, {job.centroids, job.labels});
    if (own.filtered) own.filtered->run(*own.gpu, job.centroids, job.labels, stage);
    if (job.sums != nullptr) sum_by_sorting(*own.gpu, own.table, job.labels, job.centroids.rows, job.sums);
  }
  stage.report(1.0);
}

template <class T>
void kernels::sum_clusters(const cluster_table<T>& table, const int* labels,
                           const matrix_ref<double>& sums) const {
  if (const auto tiled = tiled_step<T>::plan(*session_, table, sums.rows, step_work::sums))
    return tiled->run(*session_, {{}, nullptr, sums.data}, labels);
  sum_by_sorting(*session_, table, labels, sums.rows, sums.data);
}

}  // namespace paraxis::detail::cuda
