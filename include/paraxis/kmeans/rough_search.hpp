#pragma once

#include <memory>

#include "paraxis/kmeans/kernels.hpp"

namespace paraxis::detail {

/// The searches of moving averages, on one set of rows after another. They only steer the centroids, so
/// near ties may fall either way.
template <class T>
class rough_search {
 public:
  template <cluster_kernels<T> K>
  void take_rows(const K& k, const cluster_table<T>& table, index_t clusters) {
    if (!search_ || !search_->take_rows(table)) search_ = search_nearest(k, table, clusters, false);
  }

  void run(nearest_job<T> job) {
    job.slack = 0x1p-6F;
    search_->run(job, {});
  }

 private:
  std::unique_ptr<nearest_search<T>> search_;
};

}  // namespace paraxis::detail
