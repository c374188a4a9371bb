#pragma once

#include <cmath>

#include "paraxis/data/eigen.hpp"
#include "paraxis/primitives/rotations/entry_points.hpp"

// Checks on a factorisation, computed in at least double. ' is the conjugate transpose.
namespace paraxis {

/// The largest magnitude in Q'Q - I, computed in at least double.
template <detail::any_backend Backend, detail::matrix_input Q>
double orthogonality_error(const Backend& backend, const Q& q) {
  using T = detail::decomposed_scalar<Q, Backend>;
  return detail::orthogonality_loss(detail::executor_for(backend), detail::any_input<T, Backend>(q).ref());
}

/// |A - U M V'| / |A| in the Frobenius norm, or |U M V'| if A is zero, computed in at least double. A is m x
/// n, U is m x r, M is r x s and V is n x s. `middle` is M, or its diagonal as one column.
template <detail::any_backend Backend, detail::matrix_input A, detail::matrix_input U,
          detail::eigen_dense Middle, detail::matrix_input V>
double relative_residual(const Backend& backend, const A& a, const U& u, const Middle& middle, const V& v) {
  using T = detail::decomposed_scalar<A, Backend>;
  const bool is_diagonal = middle.cols() == 1 && v.cols() != 1;
  detail::require(u.rows() == a.rows() && v.rows() == a.cols() && u.cols() == middle.rows() &&
                      v.cols() == (is_diagonal ? middle.rows() : middle.cols()),
                  "a ", a.rows(), " x ", a.cols(), " matrix cannot have a U of ", u.rows(), " x ", u.cols(),
                  ", a middle of ", middle.rows(), " x ", middle.cols(), " and a V of ", v.rows(), " x ",
                  v.cols());
  using input = detail::any_input<T, Backend>;
  return detail::factorization_residual(detail::executor_for(backend), input(a).ref(), input(u).ref(),
                                        input(middle.template cast<T>()).ref(), input(v).ref());
}

}  // namespace paraxis
