#pragma once

#include <optional>

#include "paraxis/svd/batched/model.hpp"

namespace paraxis::detail {

template <class T, class K>
batch_model<T> make_batch_model(const K& k, const batch_ref<const T>& batch, index_t count,
                                const batch_request& request,
                                host_allocator<real_of<T>, result_kind::batch> for_values,
                                host_allocator<T, result_kind::batch> for_vectors);

/// The least-squares solutions for `targets`, which stand side by side, or without them the pseudo-inverses.
/// The model has thin vectors of at least one matrix, and no failure.
template <class T, class K>
batch_solution<T> solve_by_batch(const K& k, const batch_model<T>& model,
                                 const std::optional<matrix_ref<const T>>& targets,
                                 std::optional<double> rank_tolerance);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/svd/batched/definitions.hpp"
#endif
