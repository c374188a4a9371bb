#pragma once

#include "paraxis/data/table_ref.hpp"
#include "paraxis/eigh/model.hpp"

namespace paraxis::detail {

template <class T, class K>
eigh_model<T> make_eigh_model(const K& k, const matrix_ref<const T>& matrix, const eigh_options& options,
                              host_allocator<T> allocator);

/// Of a sparse matrix or an operator.
template <class T, class K>
eigh_model<T> make_implicit_eigh_model(const K& k, const table_ref& matrix, const eigh_options& options,
                                       host_allocator<T> allocator);

/// out = x vectors, where `vectors` is resident.
template <class T, class K>
void project_rows(const K& k, const matrix_ref<const T>& x, const matrix_ref<const T>& vectors,
                  const matrix_ref<T>& out);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/eigh/definitions.hpp"
#endif
