#pragma once

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/primitives/blas/column_tasks.hpp"
#include "paraxis/primitives/blas/entry_tasks.hpp"

namespace paraxis::detail {

/// Runs any task of tasks/. One of each kind stands for all.
template <class K>
concept task_kernels = memory_kernels<K> &&
    requires(const K& k, index_t size, fill_diagonal<double> entry_task, measure_columns<double> item_task) {
  k.for_entries(size, size, entry_task);
  k.for_items(size, item_task);
};

}  // namespace paraxis::detail
