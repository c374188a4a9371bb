#pragma once

#include <algorithm>
#include <limits>

#include "paraxis/primitives/blas/scaled_matrix.hpp"
#include "paraxis/primitives/jacobi/entry_points.hpp"
#include "paraxis/primitives/jacobi/sweeps.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
real_of<T> norm_off_diagonal(const K& k, const matrix_ref<const T>& a) {
  const resident<T> matrix(k, a);
  largest_finite_part(k, matrix.ref());
  const auto lines = matrix.ref().is_row_major() ? matrix.ref().transposed() : matrix.ref();
  const auto norm = total_size(column_sizes(k, lines, measured::off_diagonal)).norm;
  require(norm <= std::numeric_limits<real_of<T>>::max(), "the result overflows ", scalar_name<real_of<T>>);
  return static_cast<real_of<T>>(norm);
}

template <class T, class K>
bool sweep_in_place(const K& k, const matrix_ref<T>& a, const matrix_ref<T>& v, pair_ordering ordering) {
  using S = working_of<T>;
  require(v.cols == a.cols, "the matrix has ", a.cols, " columns, but v has ", v.cols);
  require(!may_overlap(a.read_only(), v.read_only()), "v overlaps the matrix");
  const scaled_matrix<S> x = load_scaled(k, a.read_only(), {one_sided_exponent<S>});
  const scaled_matrix<S> vectors = load_scaled(k, v.read_only());
  // The orthogonality threshold is no tighter than the user's scalar type can hold.
  const auto tolerance = one_sided_threshold<S>(a.rows, static_cast<double>(2 * epsilon_of<T>));
  if (!sweeper<S, K>(k, a.cols, ordering, {}, false)
           .one_sided(x.values.ref(), vectors.values.ref(), tolerance))
    return false;
  store_unscaled(k, x.values.ref(), x.exponent, a);
  store_unscaled(k, vectors.values.ref(), vectors.exponent, v);
  return true;
}

}  // namespace paraxis::detail
