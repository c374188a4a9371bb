#pragma once

#include <optional>
#include <utility>

#include "paraxis/svd/entry_points.hpp"
#include "paraxis/svd/leading.hpp"
#include "paraxis/svd/results.hpp"
#include "paraxis/svd/truncated.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class S, class K>
svd_model<T> svd_model_of_rank(const context<K>& where, scaled_factors<S> found, index_t own_rows,
                               index_t cols, const svd_options& options, host_allocator<T> allocator) {
  const index_t rows = where.ranks.sum(own_rows);
  svd_model<T> model = svd_model_from<T>(where.k, std::move(found), rows, cols, options, allocator);
  model.rows = own_rows;
  model.rows_elsewhere = rows - own_rows;
  return model;
}

template <class T, class K>
svd_model<T> make_svd_model(const context<K>& where, matrix_ref<const T> a, const svd_options& options,
                            host_allocator<T> allocator, bool needs_small_rank) {
  where.ranks.require_same([&] { return serialize_options(options); });
  a.cols = agreed_cols(where.ranks, a.rows > 0, a.cols);
  std::optional<scaled_factors<working_of<T>>> found;
  if constexpr (real_scalar<T>) found = solve_leading_svd(where, a, options, needs_small_rank);
  if (!found && !where.ranks.is_alone()) found = factor_over_ranks(where, a, options);
  if (found) return svd_model_of_rank<T>(where, std::move(*found), a.rows, a.cols, options, allocator);
  const bool is_direct = options.method == svd_method::automatic || options.method == svd_method::bidiagonal;
  return in_quickest_type<T>(is_direct, std::min(a.rows, a.cols), [&]<class S>(S /*type*/) {
    return svd_model_of_rank<T>(where, solve_svd<T, S>(where.k, a, options), a.rows, a.cols, options,
                                allocator);
  });
}

template <class T, class K>
svd_model<T> make_implicit_svd_model(const context<K>& where, const table_ref& a, const svd_options& options,
                                     host_allocator<T> allocator) {
  where.ranks.require_same([&] { return serialize_options(options); });
  require_lanczos(options.method);
  require(options.vectors != svd_vectors::full,
          "a sparse matrix or an operator has no full vectors; ask for thin ones");
  require_adjoint<T>(a);
  return with_implicit_table<T>(where, a, [&](auto& table) {
    auto found = converged(svd_by_lanczos<T>(where, table, options, no_limit), options.max_iterations);
    return svd_model_of_rank<T>(where, std::move(found), table.own_rows(), table.cols(), options, allocator);
  });
}

template <class T, class K>
void solve_by_svd(const context<K>& where, const svd_model<T>& model, const svd_options& options,
                  const matrix_ref<const T>& b, const matrix_ref<T>& out) {
  const K& k = where.k;
  auto own = rank_rows(where.ranks, b.rows).with_global_rows([&] { return load_scaled(k, b); });
  const auto [x, exponent] =
      all_reduce_sum(where, inverse_part(k, model, options).times(k, std::move(own), where.ranks.is_alone()));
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
