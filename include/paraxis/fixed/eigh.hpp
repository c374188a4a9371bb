#pragma once

#include "paraxis/core/triangle.hpp"
#include "paraxis/fixed/steps.hpp"

namespace paraxis {

/// A = V diag(values) V'. Unless the status is `done`, every number is NaN.
template <class T, int N>
struct fixed_eigh_result {
  T values[N];                 ///< Descending.
  fixed_matrix<T, N> vectors;  ///< One a column, with its entry of largest magnitude positive.
  batch_status status;
};

namespace detail {

template <class T, int N>
PARAXIS_HOST_DEVICE fixed_eigh_result<T, N> solve_fixed_eigh(const fixed_matrix<T, N>& input, triangle read,
                                                             sweep_limits limits = {}) {
  using result_type = fixed_eigh_result<T, N>;
  const auto failed = [](batch_status why) {
    return failure(why, &result_type::values, &result_type::vectors);
  };
  magnitude_bits<T> size;
  auto a = fixed_from<T, N, N>(
      [&](int row, int col) { return holds(read, row, col) ? input(row, col) : input(col, row); });
  unrolled<N, N>([&](int row, int col) { size.include(a(row, col)); });
  if (!size.is_finite()) return failed(batch_status::non_finite);

  // Only the upper triangle is kept up to date.
  const power_of_two<T> scale = size.scale();
  T asymmetry = 0;
  unrolled<N, N>([&](int row, int col) {
    if (row > col) return;
    const T upper = scale.times(a(row, col));
    const T lower = scale.times(a(col, row));
    asymmetry = greater_of(asymmetry, std::abs(upper - lower));
    a(row, col) = row == col ? upper : (upper + lower) / 2;
  });
  if (asymmetry > asymmetry_allowed<T>(N) * scale.times(size.value()))
    return failed(batch_status::asymmetric);

  const auto threshold = rotation_threshold<T>::at_sweep_scale(true, N, limits.tol);
  auto v = fixed_identity<T, N>();
  const bool converged = sweep_pairs_of<N>(limits.most_sweeps, [&](int i, int j) PARAXIS_INLINE_LAMBDA {
    if (!threshold.is_passed_in_range(a(i, i), a(i, j), a(j, j))) return false;
    const plane_solution<T> plane = solve_plane_in_range<T>(a(i, i), a(i, j), a(j, j));
    a(i, i) = plane.first;
    a(j, j) = plane.second;
    a(i, j) = 0;
    unrolled<N>([&](int k) {
      if (k != i && k != j) plane.right.apply(k < i ? a(k, i) : a(i, k), k < j ? a(k, j) : a(j, k));
    });
    turn_columns(v, i, j, plane.right);
    return true;
  });

  result_type result{{}, v, batch_status::not_converged};
  unrolled<N>([&](int i) { result.values[i] = a(i, i); });
  sort_columns(result.values, result.vectors);
  unrolled<N>([&](int col) { scale_column(result.vectors, col, leading_sign(result.vectors, col)); });
  if (converged) result.status = unscale_values(result.values, scale);
  return result.status == batch_status::done ? result : failed(result.status);
}

}  // namespace detail
}  // namespace paraxis
