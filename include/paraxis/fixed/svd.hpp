#pragma once

#include "paraxis/fixed/steps.hpp"

namespace paraxis {

/// A = U diag(values) V'. Unless the status is `done`, every number is NaN.
template <class T, int Rows, int Cols = Rows>
struct fixed_svd_result {
  static constexpr int count =
      Rows + Cols - detail::greater_of(Rows, Cols);  ///< Of the values: the shorter side.

  fixed_matrix<T, Rows, count> u;  ///< Orthonormal at any rank.
  T values[count];                 ///< Descending.
  fixed_matrix<T, Cols, count> v;  ///< Each column's entry of largest magnitude is positive.
  batch_status status;
};

namespace detail {

/// Replaces a column by one that is orthogonal to those before it: the axis that they cover least, after
/// Gram-Schmidt.
template <class T, int Rows, int Cols>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void complete_column(fixed_matrix<T, Rows, Cols>& u, int col) {
  int axis = 0;
  T least = 2;
  unrolled<Rows>([&](int row) {
    T covered = 0;
    unrolled<Cols>([&](int i) { covered += i < col ? squared(u(row, i)) : 0; });
    axis = covered < least ? row : axis;
    least = covered < least ? covered : least;
  });
  unrolled<Rows>([&](int row) { u(row, col) = static_cast<T>(row == axis); });
  unrolled<Cols>([&](int i) {
    const T along = i < col ? column_product(u, i, col) : 0;
    unrolled<Rows>([&](int row) { u(row, col) -= along * u(row, i); });
  });
  scale_column(u, col, 1 / std::sqrt(column_product(u, col, col)));
}

/// One-sided Jacobi, on a tall or square matrix. It leaves the signs open.
template <class T, int Rows, int Cols>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE fixed_svd_result<T, Rows, Cols> orthogonalize_fixed(
    const fixed_matrix<T, Rows, Cols>& a, sweep_limits limits) {
  magnitude_bits<T> size;
  unrolled<Rows, Cols>([&](int row, int col) { size.include(a(row, col)); });
  if (!size.is_finite()) return {{}, {}, {}, batch_status::non_finite};
  const power_of_two<T> scale = size.scale();
  auto b = fixed_from<T, Rows, Cols>([&](int row, int col) { return scale.times(a(row, col)); });
  auto v = fixed_identity<T, Cols>();

  const auto threshold = rotation_threshold<T>::at_sweep_scale(false, Rows, limits.tol);
  const bool converged = sweep_pairs_of<Cols>(limits.most_sweeps, [&](int i, int j) PARAXIS_INLINE_LAMBDA {
    const T first = column_product(b, i, i);
    const T product = column_product(b, i, j);
    const T second = column_product(b, j, j);
    if (!threshold.is_passed_in_range(first, product, second)) return false;
    const rotation<T> rot = solve_plane_in_range<T>(first, product, second).right;
    turn_columns(b, i, j, rot);
    turn_columns(v, i, j, rot);
    return true;
  });

  fixed_svd_result<T, Rows, Cols> result{b, {}, v, batch_status::not_converged};
  unrolled<Cols>([&](int col) {
    const T squares = column_product(b, col, col);
    result.values[col] = squares > 2 * threshold.least_diagonal ? std::sqrt(squares) : 0;
  });
  sort_columns(result.values, result.u, result.v);
  unrolled<Cols>([&](int col) PARAXIS_INLINE_LAMBDA {
    result.values[col] > 0 ? scale_column(result.u, col, 1 / result.values[col])
                           : complete_column(result.u, col);
  });
  if (converged) result.status = unscale_values(result.values, scale);
  return result;
}

template <class T, int Rows, int Cols>
PARAXIS_HOST_DEVICE fixed_svd_result<T, Rows, Cols> solve_fixed_svd(const fixed_matrix<T, Rows, Cols>& a,
                                                                    sweep_limits limits = {}) {
  using result_type = fixed_svd_result<T, Rows, Cols>;
  result_type result;
  if constexpr (Rows >= Cols) {
    result = orthogonalize_fixed(a, limits);
  } else {
    const auto tall =
        orthogonalize_fixed(fixed_from<T, Cols, Rows>([&](int row, int col) { return a(col, row); }), limits);
    result = {tall.v, {}, tall.u, tall.status};
    unrolled<Rows>([&](int i) { result.values[i] = tall.values[i]; });
  }
  if (result.status != batch_status::done)
    return failure(result.status, &result_type::u, &result_type::values, &result_type::v);
  unrolled<result_type::count>([&](int col) {
    const T sign = leading_sign(result.v, col);
    scale_column(result.u, col, sign);
    scale_column(result.v, col, sign);
  });
  return result;
}

}  // namespace detail
}  // namespace paraxis
