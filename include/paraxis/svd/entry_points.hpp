#pragma once

#include "paraxis/backend/common/context.hpp"
#include "paraxis/data/table_ref.hpp"
#include "paraxis/svd/model.hpp"

namespace paraxis::detail {

/// `a` is this rank's rows of the matrix. `svd` promises the rank of a small one, whatever its options.
template <class T, class K>
svd_model<T> make_svd_model(const context<K>& where, matrix_ref<const T> a, const svd_options& options,
                            host_allocator<T> allocator, bool needs_small_rank = true);

/// The same for a sparse matrix or an operator.
template <class T, class K>
svd_model<T> make_implicit_svd_model(const context<K>& where, const table_ref& a, const svd_options& options,
                                     host_allocator<T> allocator);

// These need a model that has vectors, and an `out` of the right shape.

template <class T, class K>
void solve_by_svd(const context<K>& where, const svd_model<T>& model, const svd_options& options,
                  const matrix_ref<const T>& b, const matrix_ref<T>& out);

template <class T, class K>
void write_pseudo_inverse(const K& k, const svd_model<T>& model, const svd_options& options,
                          const matrix_ref<T>& out);

template <class T, class K>
void write_approximation(const K& k, const svd_model<T>& model, index_t rank, const matrix_ref<T>& out);

/// Columns of an orthonormal basis that starts with the resident `vectors`, from column `first` on.
template <class T, class K>
void write_basis(const K& k, const matrix_ref<T>& vectors, index_t first, const matrix_ref<T>& out);

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/svd/definitions.hpp"
#endif
