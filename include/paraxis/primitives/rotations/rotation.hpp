#pragma once

#include <cmath>

#include "paraxis/core/index.hpp"
#include "paraxis/core/number.hpp"

namespace paraxis::detail {

/// A plane rotation of two columns: (x, y) <- (cosine x + conj(sine) y, cosine y - sine x).
template <class S>
struct rotation {
  real_of<S> cosine;
  S sine;

  PARAXIS_HOST_DEVICE static constexpr rotation none() { return {1, S{}}; }

  PARAXIS_HOST_DEVICE constexpr void apply(S& x, S& y) const {
    const S old_x = x;
    x = x * cosine + conjugate(sine) * y;
    y = y * cosine - sine * old_x;
  }

  /// Applied to two rows, it multiplies by this rotation's adjoint from the left.
  [[nodiscard]] constexpr rotation for_rows() const { return {cosine, conjugate(sine)}; }
};

/// The rotation that turns (x, y) into (r, 0), with r >= 0.
template <class R>
PARAXIS_HOST_DEVICE rotation<R> givens_rotation(R x, R y) {
  const R largest = greater_of(std::abs(x), std::abs(y));
  if (largest == 0) return rotation<R>::none();
  x /= largest;
  y /= largest;
  const R radius = std::sqrt(x * x + y * y);
  return {x / radius, y / radius};
}

/// What diagonalises a 2 x 2 matrix M: left' M right = diag(first, second).
template <class S>
struct plane_solution {
  rotation<S> left;
  rotation<S> right;
  real_of<S> first;
  real_of<S> second;
};

/// Jacobi's rotation, of at most 45 degrees, for the Hermitian matrix with this diagonal and upper entry. The
/// squares of the gap and of that entry must be in range, and not both 0.
template <class S, class R = real_of<S>>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE plane_solution<S> solve_plane_in_range(R first, S coupling,
                                                                                 R second) {
  const R gap = first - second;
  const R pull = 4 * squared(coupling);
  // Most rotations of the later sweeps are so small that a short series is exact.
  if (pull < gap * gap * static_cast<R>(sizeof(R) == 4 ? 4e-4 : 4e-10)) {
    const S ratio = coupling / gap;
    const rotation<S> rot{1 - squared(ratio) / 2, ratio * (1 - R{3} / 2 * squared(ratio))};
    const R shift = real_part(ratio * conjugate(coupling)) * (1 - squared(ratio));
    return {rot, rot, first + shift, second - shift};
  }
  const R root = std::sqrt(gap * gap + pull);
  const R sum = std::abs(gap) + root;
  const R length = std::sqrt(2 * root * sum);
  // sum / length would round up more often than down, and thousands of such rotations would stretch a vector.
  const rotation<S> rot{1 - pull / (length * (length + sum)), coupling * std::copysign(R{2}, gap) / length};
  const R shift = std::copysign(pull, gap) / (2 * sum);
  return {rot, rot, first + shift, second - shift};
}

/// The same at any scale.
template <class S, class R = real_of<S>>
PARAXIS_HOST_DEVICE plane_solution<S> solve_hermitian_plane(R first, S coupling, R second) {
  const R half_gap = first / 2 - second / 2;
  const R largest = greater_of(std::abs(half_gap), largest_part(coupling));
  if (largest == 0) return {rotation<S>::none(), rotation<S>::none(), first, second};
  const rotation<S> rot = solve_plane_in_range<S>(2 * (half_gap / largest), coupling / largest, R{0}).right;
  const R shift = real_part(rot.sine * conjugate(coupling)) / rot.cosine;
  return {rot, rot, first + shift, second - shift};
}

/// Kogbetliantz's step on the real matrix [a b; c d]: one rotation makes it symmetric, and Jacobi's follows.
template <class R>
PARAXIS_HOST_DEVICE plane_solution<R> solve_general_plane(R a, R b, R c, R d) {
  const R sign = std::copysign(R{1}, a + d);
  const rotation<R> balance = givens_rotation(sign * (a + d), sign * (c - b));
  balance.apply(a, c);
  balance.apply(b, d);
  plane_solution<R> solution = solve_hermitian_plane<R>(a, (b + c) / 2, d);
  const rotation<R> rot = solution.right;
  const R cosine = balance.cosine * rot.cosine - balance.sine * rot.sine;
  const R sine = balance.sine * rot.cosine + balance.cosine * rot.sine;
  const R stretch = ((cosine - 1) * (cosine + 1) + sine * sine) / 2;
  solution.left = {cosine - cosine * stretch, sine - sine * stretch};
  return solution;
}

/// Where sweeps in a matrix's own precision put its largest entry, so that products of two sums of squares
/// stay in range.
inline constexpr int sweep_exponent = 16;

struct sweep_limits {
  int most_sweeps = 60;
  float tol = 0;  ///< Rounding sets the least that counts.
};

/// When an off-diagonal entry is worth a rotation.
template <class R>
struct rotation_threshold {
  R relative;            ///< To the geometric mean of its two diagonal entries.
  R absolute = 0;        ///< For the entry itself.
  R least_diagonal = 0;  ///< A Gram matrix's column with fewer squares than this has vanished.

  /// For two-sided sweeps of a Hermitian matrix, or else one-sided ones, at `sweep_exponent`.
  PARAXIS_HOST_DEVICE static rotation_threshold at_sweep_scale(bool is_hermitian, index_t rows, R tol) {
    constexpr R noise = epsilon_of<R> * (1 << sweep_exponent) / 1024;
    if (is_hermitian) return {greater_of(+epsilon_of<R>, tol), noise};
    return {greater_of(2 * std::sqrt(static_cast<R>(rows)) * epsilon_of<R>, tol), 0, noise * noise};
  }

  [[nodiscard]] PARAXIS_HOST_DEVICE bool is_passed(R first, R entry, R second) const {
    first = std::abs(first);
    second = std::abs(second);
    return entry > absolute && first >= least_diagonal && second >= least_diagonal &&
           entry > relative * std::sqrt(first) * std::sqrt(second);
  }

  /// The same at `sweep_exponent`, which needs no roots.
  [[nodiscard]] PARAXIS_HOST_DEVICE bool is_passed_in_range(R first, R entry, R second) const {
    return entry * entry > greater_of(absolute * absolute, relative * relative * std::abs(first * second)) &&
           std::abs(first) >= least_diagonal && std::abs(second) >= least_diagonal;
  }
};

}  // namespace paraxis::detail
