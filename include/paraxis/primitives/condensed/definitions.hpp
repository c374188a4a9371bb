#pragma once

#include <vector>

#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/primitives/condensed/entry_points.hpp"
#include "paraxis/primitives/condensed/householder_reduction.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

/// V or Q, of `rows` rows.
template <class S, blas_kernels<S> K>
buffer<S> right_factor(const K& k, const condensed_form<S>& form, index_t rows) {
  const index_t cols = form.off_diagonals.rows + 1;
  if (form.chase.reflectors == nullptr) return form_reflectors(k, form.right, cols, 1);
  buffer<S> basis = identity_matrix<S>(k, rows, cols);
  back_transform<S>(k, form, basis.ref());
  return basis;
}

template <class T, class K>
reduction_result<T> condense(const K& k, const matrix_ref<const T>& matrix, bool is_hermitian,
                             const reduction_options& options, host_allocator<T> allocator) {
  using S = working_of<T>;
  const auto [a, exponent] = is_hermitian ? load_hermitian(k, matrix) : load_scaled(k, matrix);
  reduction_result<T> result{.has_factors = options.factors};
  if (matrix.empty()) {
    result.left = {k, matrix.rows, 0, allocator};
    result.right = {k, matrix.cols, 0, allocator};
    return result;
  }
  const condensed_form<S> form =
      is_hermitian
          ? reduce_to_tridiagonal<S>(k, a.ref(), options.factors, {options.progress, "tridiagonalisation"})
          : reduce_to_bidiagonal<S>(k, a.ref(), {options.progress, "bidiagonalisation"});
  std::vector<warning> overflows;
  const auto unscaled = [&, scale = exponent](const matrix_ref<const S>& line) {
    return unscaled_values<real_of<T>>(real_parts(k, line), scale, "entries", overflows);
  };
  result.diagonal = unscaled(form.diagonals);
  result.off_diagonal = unscaled(form.off_diagonals);
  require(overflows.empty(), "the result overflows ", scalar_name<real_of<T>>);
  if (!options.factors) return result;

  const auto stored = [&](const buffer<S>& basis) {
    stored_matrix<T> factor(k, basis.rows(), basis.cols(), allocator);
    convert(k, basis.ref(), factor.ref());
    return factor;
  };
  if (!is_hermitian) result.left = stored(form_reflectors(k, form.left, form.diagonals.rows));
  result.right = stored(right_factor(k, form, matrix.cols));
  k.finish();
  return result;
}

}  // namespace paraxis::detail
