#pragma once

#include <memory>

#include "paraxis/kmeans/batched/lockstep_fit.hpp"
#include "paraxis/kmeans/kernels.hpp"

// The kernel of fits in lockstep. A CPU has no launches to share, and so has none.
namespace paraxis::detail {

namespace cuda {

/// Makes a search for resident fits, which have been framed.
template <class T>
std::unique_ptr<lockstep_search> search_in_lockstep(const executor& /*on*/, lockstep_fit<T>* fits,
                                                    const lockstep_shape& shape);

}  // namespace cuda

template <class K, class T>
concept lockstep_kernels = any_executor<K> &&
    requires(const K& k, lockstep_fit<T>* fits, lockstep_shape shape) {
  search_in_lockstep(k, fits, shape);
};

}  // namespace paraxis::detail
