#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "paraxis/svd/factors.hpp"

// The Jacobi methods. Both sweep the triangle of a pivoted QR factorisation, as Drmač and Veselić advise:
// that saves sweeps, and keeps the small singular values of a matrix that is graded by rows, by columns or by
// both.
namespace paraxis::detail {

/// The Q of a square matrix's QR factorisation, with the signs that make R's diagonal positive.
template <class S, blas_kernels<S> K>
buffer<S> directions_of(const K& k, buffer<S> square) {
  const buffer<S> taus = factor_in_place(k, square.ref());
  const std::vector<real_of<S>> diagonal = real_diagonal(k, square.ref());
  buffer<S> basis = form_reflectors(k, reflector_sequence<S>{square.ref(), taus.data()}, square.cols());
  scale_each_column(k, basis.ref(), [&](index_t col) { return std::copysign(real_of<S>{1}, diagonal[col]); });
  return basis;
}

/// Orthogonalises R' into V S; its columns are much nearer to orthogonal than R's. The scale is
/// `one_sided_exponent`.
template <class S, jacobi_kernels<S> K>
svd_factors<S> sweep_triangle_one_sided(const K& k, buffer<S> triangle, const svd_options& options) {
  const index_t size = triangle.cols();
  buffer<S> x = working_copy(k, triangle.ref().transposed(), {.conjugates = true});
  const int sweeps =
      orthogonalize_columns(k, x.ref(), {}, options.max_sweeps, {options.progress, "Jacobi sweep"},
                            options.ordering, options.tol.value_or(0));

  svd_factors<S> factors = factors_of_orthogonal(k, std::move(x), working_matrix<S>(k, 0, size),
                                                 vanished_norm<S>(), wanted_vectors::both)
                               .exchanged();
  factors.report = {sweeps, relative_off_norm(k, gram_of(k, factors.v.ref()).ref())};
  // U from R V = U S costs less than accumulating the rotations. A column's error lies along those of larger
  // values, which is just what QR removes.
  if (options.vectors != svd_vectors::none)
    factors.u = directions_of(k, product_of(k, as_is(triangle.ref()), as_is(factors.v.ref())));
  return factors;
}

/// For a real triangle that is scaled to about 1.
template <class S, jacobi_kernels<S> K>
svd_factors<S> sweep_triangle_two_sided(const K& k, buffer<S> triangle, const svd_options& options) {
  const matrix_ref<S> a = triangle.ref();
  const index_t rows = options.vectors == svd_vectors::none ? 0 : a.rows;
  const buffer<S> u = identity_matrix<S>(k, rows, a.cols);
  const buffer<S> v = identity_matrix<S>(k, rows, a.cols);
  const sweeper<S, K> sweep(k, a.cols, options.ordering, {options.progress, "Jacobi sweep"});
  const int sweeps = sweep_until_settled(options.max_sweeps, [&] {
    return sweep.general(a, u.ref(), v.ref(),
                         {std::max<S>(epsilon_of<S>, options.tol.value_or(0)), epsilon_of<S> / 16});
  });

  svd_factors<S> factors{.values = real_diagonal(k, a), .report = {sweeps, relative_off_norm(k, a)}};
  scale_each_column(k, u.ref(), [&](index_t col) { return std::copysign(S{1}, factors.values[col]); });
  for (S& value : factors.values) value = std::abs(value);
  const std::vector<index_t> order = sort_descending(factors.values);
  factors.u = columns_in_order(k, u.ref(), order);
  factors.v = columns_in_order(k, v.ref(), order);
  return factors;
}

template <class S, jacobi_kernels<S> K>
svd_factors<S> svd_by_jacobi(const K& k, buffer<S> a, const svd_options& options) {
  std::vector<real_of<S>> row_norms = norms_of(column_sizes(k, a.ref().transposed()));
  const std::vector<index_t> row_order = sort_descending(row_norms);
  a = rows_in_order(k, a.ref(), row_order);
  const pivoted_factors<S> qr = factor_with_pivoting(k, a.ref(), {options.progress, "QR"});

  buffer<S> triangle = working_copy(k, a.ref().middle_rows(0, a.cols()), {.part = matrix_part::upper});
  svd_factors<S> factors = [&] {
    if constexpr (!is_complex<S>) {
      if (options.method == svd_method::two_sided)
        return sweep_triangle_two_sided(k, std::move(triangle), options);
    }
    return sweep_triangle_one_sided(k, std::move(triangle), options);
  }();
  factors.method = options.method;
  if (options.vectors == svd_vectors::none) return factors;

  factors.u = reflected(k, reflector_sequence<S>{a.ref(), qr.taus.data()}, factors.u.ref());
  factors.u = rows_in_order(k, factors.u.ref(), inverse_order(row_order));
  factors.v = rows_in_order(k, factors.v.ref(), inverse_order(qr.column_order));
  return factors;
}

}  // namespace paraxis::detail
