#pragma once

#include <vector>

#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/primitives/condensed/entry_points.hpp"
#include "paraxis/primitives/condensed/householder_reduction.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
reduction_result<T> condense(const K& k, const matrix_ref<const T>& matrix, bool is_hermitian,
                             const reduction_options& options, host_allocator<T> allocator) {
  using S = working_of<T>;
  const auto [a, exponent] = is_hermitian ? load_hermitian(k, matrix) : load_scaled(k, matrix);
  const condensed_form<S> form =
      is_hermitian ? reduce_to_tridiagonal(k, a.ref(), {options.progress, "tridiagonalisation"})
                   : reduce_to_bidiagonal(k, a.ref(), {options.progress, "bidiagonalisation"});
  std::vector<warning> overflows;
  reduction_result<T> result{unscaled_values<real_of<T>>(form.diagonal, exponent, "entries", overflows),
                             unscaled_values<real_of<T>>(form.off_diagonal, exponent, "entries", overflows),
                             options.factors};
  require(overflows.empty(), "the result overflows ", scalar_name<real_of<T>>);
  if (!options.factors) return result;

  const auto formed = [&](const reflector_sequence<S>& q, index_t rows, index_t cols) {
    stored_matrix<T> factor(k, rows, cols, allocator);
    if (cols > 0) convert(k, form_reflectors(k, q, cols, rows - q.vectors.rows).ref(), factor.ref());
    return factor;
  };
  if (!is_hermitian) result.left = formed(form.left, matrix.rows, result.diagonal.rows());
  result.right = formed(form.right, matrix.cols, matrix.empty() ? 0 : result.off_diagonal.rows() + 1);
  k.finish();
  return result;
}

}  // namespace paraxis::detail
