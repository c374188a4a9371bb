#pragma once

#include "paraxis/svd/batched/model.hpp"

namespace paraxis::detail {

template <class T, class K>
batch_model<T> make_batch_model(const K& k, const batch_ref<const T>& batch, index_t count,
                                const batch_request& request,
                                host_allocator<real_of<T>, result_kind::batch> for_values,
                                host_allocator<T, result_kind::batch> for_vectors);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/svd/batched/definitions.hpp"
#endif
