#pragma once

#include "paraxis/svd/batched/model.hpp"

namespace paraxis::detail {

template <class T, class K>
batch_model<T> make_batch_model(const K& k, const batch_ref<const T>& batch, index_t count,
                                const batch_request& request,
                                typename stored_batch<real_of<T>>::allocator for_values,
                                typename stored_batch<T>::allocator for_vectors);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/svd/batched/definitions.hpp"
#endif
