#pragma once

#include "paraxis/fixed/svd.hpp"

namespace paraxis {

/// What the first factor of a polar decomposition may be.
enum class polar_factor {
  orthogonal,  ///< The nearest orthogonal matrix, which may reflect.
  rotation,    ///< The nearest of determinant 1. If A reflects, P then has one negative eigenvalue.
};

/// A = Q P. Unless the status is `done`, every number is NaN.
template <class T, int N>
struct fixed_polar_result {
  fixed_matrix<T, N> q;  ///< Orthogonal.
  fixed_matrix<T, N> p;  ///< Symmetric.
  batch_status status;
};

namespace detail {

/// Whether an orthogonal matrix's determinant is -1. Rotations leave ones on its diagonal, and that last.
template <class T, int N>
PARAXIS_HOST_DEVICE bool reflects(fixed_matrix<T, N> q) {
  unrolled<N, N>([&](int i, int j) {
    if (i < j) turn_columns(q, i, j, givens_rotation(q(i, i), q(i, j)));
  });
  return q(N - 1, N - 1) < 0;
}

template <class T, int N>
PARAXIS_HOST_DEVICE fixed_polar_result<T, N> solve_fixed_polar(const fixed_matrix<T, N>& a,
                                                               polar_factor wanted) {
  fixed_svd_result<T, N> svd = solve_fixed_svd(a);
  const auto summed = [&](auto term) {
    return fixed_from<T, N, N>([&](int row, int col) {
      T sum = 0;
      unrolled<N>([&](int i) { sum += term(row, col, i); });
      return sum;
    });
  };
  const auto nearest = [&] {
    return summed([&](int row, int col, int i) { return svd.u(row, i) * svd.v(col, i); });
  };
  fixed_matrix<T, N> q = nearest();
  if (wanted == polar_factor::rotation && reflects(q)) {
    scale_column(svd.u, N - 1, T{-1});
    svd.values[N - 1] *= -1;
    q = nearest();
  }
  return {q, summed([&](int row, int col, int i) { return svd.v(row, i) * svd.v(col, i) * svd.values[i]; }),
          svd.status};
}

}  // namespace detail
}  // namespace paraxis
