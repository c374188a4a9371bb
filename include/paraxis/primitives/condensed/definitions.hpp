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
  reduction_result<T> result{.has_factors = options.factors};
  if (matrix.empty()) {
    result.left = {k, matrix.rows, 0, allocator};
    result.right = {k, matrix.cols, 0, allocator};
    return result;
  }
  const condensed_form<S> form =
      reduce_to_condensed<S>(k, a.ref(), is_hermitian, options.factors, options.progress);
  std::vector<warning> overflows;
  const auto unscaled = [&, scale = exponent](const matrix_ref<const S>& line) {
    return unscaled_values<real_of<T>>(real_parts(k, line), scale, "entries", overflows);
  };
  result.diagonal = unscaled(form.diagonals);
  result.off_diagonal = unscaled(form.off_diagonals);
  require(overflows.empty(), "the result overflows ", scalar_name<real_of<T>>);
  if (!options.factors) return result;

  const auto formed = [&](vector_side side, index_t rows, index_t cols) {
    const buffer<S> basis = identity_matrix<S>(k, rows, cols);
    back_transform<S>(k, form, side, basis.ref(), true);
    stored_matrix<T> factor(k, rows, cols, allocator);
    convert(k, basis.ref(), factor.ref());
    return factor;
  };
  if (!is_hermitian) result.left = formed(vector_side::left, matrix.rows, form.diagonals.rows);
  result.right = formed(vector_side::right, matrix.cols, form.off_diagonals.rows + 1);
  k.finish();
  return result;
}

}  // namespace paraxis::detail
