#pragma once

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/svd/batched/item.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/svd/batched/kernels.inc"
}
namespace cuda {
#include "paraxis/svd/batched/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class T>
concept batch_kernels = any_executor<K> && requires(const K& k, batch_job<T> job, stage pass) {
  solve_batch(k, job, pass);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/svd/batched/cpu/batch.hpp"
#endif
