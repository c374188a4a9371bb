#pragma once

#include <utility>
#include <vector>

#include "paraxis/backend/common/context.hpp"
#include "paraxis/backend/common/rank_rows.hpp"
#include "paraxis/svd/routes.hpp"

// The SVD of a matrix that is distributed by rows, by TSQR. Each rank reduces its rows to a triangle, and the
// triangles are all-gathered. Their stack has the matrix's singular values and V, and each rank applies its Q
// to its block of the stack's U.
namespace paraxis::detail {

/// This rank's rows, all scaled by one power of two.
template <class T, class K, class S = working_of<T>>
scaled_matrix<S> load_own_rows(const context<K>& where, const matrix_ref<const T>& own, const rank_rows& rows,
                               int largest_exponent) {
  using R = real_of<S>;
  const resident<T> a(where.k, own);
  const R largest =
      where.ranks.largest(rows.with_global_rows([&] { return largest_finite_part(where.k, a.ref()); }));
  const int exponent = exponent_of(largest) - largest_exponent;
  return {converted_copy<S>(where.k, a.ref(), {.scale = power_of_two<R>::to_the(-exponent)}), exponent};
}

/// U has this rank's rows. Every rank's matrix has the same columns.
template <class T, class K, class S = working_of<T>>
scaled_factors<S> factor_over_ranks(const context<K>& where, const matrix_ref<const T>& own,
                                    const svd_options& options) {
  const K& k = where.k;
  const rank_group& ranks = where.ranks;
  const rank_rows rows(ranks, own.rows);
  require_components(rows.all, own.cols, options);

  const scaled_matrix<S> a =
      load_own_rows(where, own, rows, options.method == svd_method::jacobi ? one_sided_exponent<S> : 0);
  const bool is_reduced = own.rows > own.cols;
  const buffer<S> taus = is_reduced ? factor_in_place(k, a.values.ref()) : buffer<S>();
  const buffer<S> block =
      is_reduced ? working_copy(k, a.values.ref().middle_rows(0, own.cols), {.part = matrix_part::upper})
                 : working_copy(k, a.values.ref());
  const rank_rows stacked(ranks, block.rows());
  const gathered_rows stack(where, block.cref());

  scaled_factors<S> found = solve_svd(k, stack.ref(), options);
  found.exponent += a.exponent;
  svd_factors<S>& factors = found.factors;
  factors.values = ranks.broadcast(std::move(factors.values));
  found.residuals = ranks.broadcast(std::move(found.residuals));
  if (options.vectors != svd_vectors::none) {
    broadcast(k, ranks, factors.u.ref());
    broadcast(k, ranks, factors.v.ref());
    const matrix_ref<S> share = factors.u.ref().middle_rows(stacked.before, stacked.own);
    factors.u = is_reduced ? reflected(k, reflector_sequence<S>{a.values.ref(), taus.data()}, share)
                           : working_copy(k, share);
  }
  return found;
}

/// All-reduce (sum) of scaled matrices, after bringing them to a common exponent.
template <class S, class K>
scaled_matrix<S> all_reduce_sum(const context<K>& where, scaled_matrix<S> own) {
  const bool is_zero = total_size(column_sizes(where.k, own.values.ref())).largest == 0;
  constexpr int no_exponent = -(1 << 20);
  const int exponent = where.ranks.largest(is_zero ? no_exponent : own.exponent);
  if (!is_zero) {
    const auto scale = power_of_two<real_of<S>>::to_the(own.exponent - exponent);
    convert(where.k, own.values.ref(), own.values.ref(), {.scale = scale});
  }
  all_reduce_sum(where.k, where.ranks, own.values.ref());
  own.exponent = exponent;
  return own;
}

}  // namespace paraxis::detail
