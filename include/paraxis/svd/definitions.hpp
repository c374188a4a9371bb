#pragma once

#include "paraxis/svd/distributed.hpp"
#include "paraxis/svd/entry_points.hpp"
#include "paraxis/svd/results.hpp"
#include "paraxis/svd/truncated.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
svd_model<T> make_svd_model(const context<K>& where, const matrix_ref<const T>& a, const svd_options& options,
                            host_allocator<T> allocator) {
  if (!where.ranks.is_alone()) return svd_over_ranks(where, a, options, allocator);
  return svd_model_from<T>(where.k, solve_svd(where.k, a, options), a.rows, a.cols, options, allocator);
}

template <class T, class K>
void solve_by_svd(const context<K>& where, const svd_model<T>& model, const svd_options& options,
                  const matrix_ref<const T>& b, const matrix_ref<T>& out) {
  const K& k = where.k;
  const auto own = rank_rows(where.ranks, b.rows).with_global_rows([&] { return load_scaled(k, b); });
  const auto [x, exponent] = all_reduce_sum(where, inverse_part(k, model, options).times(k, own));
  store_unscaled(k, x.ref(), exponent, out);
}

template <class T, class K>
void write_pseudo_inverse(const K& k, const svd_model<T>& model, const svd_options& options,
                          const matrix_ref<T>& out) {
  const auto [inverse, exponent] = inverse_part(k, model, options).product(k);
  store_unscaled(k, inverse.ref(), exponent, out);
}

template <class T, class K>
void write_approximation(const K& k, const svd_model<T>& model, index_t rank, const matrix_ref<T>& out) {
  const auto [nearest, exponent] = leading_part(k, model, rank).product(k);
  store_unscaled(k, nearest.ref(), exponent, out);
}

template <class T, class K>
void write_basis(const K& k, const matrix_ref<T>& vectors, index_t first, const matrix_ref<T>& out) {
  if (first + out.cols > vectors.cols) {
    store_matrix(k, completed_basis(k, vectors, vectors.rows).ref().corner(0, first), out);
  } else {
    copy_matrix(k, vectors.middle_cols(first, out.cols).read_only(), out);
  }
}

}  // namespace paraxis::detail
