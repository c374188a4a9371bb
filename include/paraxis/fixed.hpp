#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include "paraxis/fixed/eigh.hpp"
#include "paraxis/fixed/polar.hpp"
#include "paraxis/fixed/svd.hpp"

// Decompositions of one small matrix of floats or doubles, by Jacobi's method. They allocate nothing, throw
// nothing, need no library, and can be called inside a CUDA kernel. The matrix is a `fixed_matrix`, an array
// `T[rows][cols]`, or an Eigen matrix of fixed size. They are meant for sides up to about 8.
namespace paraxis {

namespace detail {

template <class T, int Rows, int Cols>
PARAXIS_HOST_DEVICE const fixed_matrix<T, Rows, Cols>& checked_fixed(const fixed_matrix<T, Rows, Cols>& a,
                                                                     auto must_be_square) {
  static_assert(real_scalar<T>, "paraxis: fixed-size decompositions work in float or double");
  static_assert(Rows == Cols || !decltype(must_be_square)::value,
                "paraxis: this decomposition needs a square matrix");
  return a;
}

}  // namespace detail

/// The eigenvalues and eigenvectors of a symmetric matrix, as a `fixed_eigh_result`.
template <class Matrix>
[[nodiscard]] PARAXIS_HOST_DEVICE auto fixed_eigh(const Matrix& a, triangle read = triangle::both) {
  return detail::solve_fixed_eigh(detail::checked_fixed(detail::to_fixed(a), std::true_type{}), read);
}

/// The thin singular value decomposition, as a `fixed_svd_result`.
template <class Matrix>
[[nodiscard]] PARAXIS_HOST_DEVICE auto fixed_svd(const Matrix& a) {
  return detail::solve_fixed_svd(detail::checked_fixed(detail::to_fixed(a), std::false_type{}));
}

/// The polar decomposition of a square matrix, as a `fixed_polar_result`.
template <class Matrix>
[[nodiscard]] PARAXIS_HOST_DEVICE auto fixed_polar(const Matrix& a,
                                                   polar_factor wanted = polar_factor::orthogonal) {
  return detail::solve_fixed_polar(detail::checked_fixed(detail::to_fixed(a), std::true_type{}), wanted);
}

}  // namespace paraxis

PARAXIS_END_HEADER
