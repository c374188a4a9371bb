#pragma once

#include <algorithm>
#include <cmath>

#include "paraxis/core/number.hpp"

namespace paraxis::detail {

/// A plane rotation of two columns: (x, y) <- (cosine x + conj(sine) y, cosine y - sine x).
template <class S>
struct rotation {
  real_of<S> cosine;
  S sine;

  static constexpr rotation none() { return {1, S{}}; }

  constexpr void apply(S& x, S& y) const {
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
  const R largest = std::max(std::abs(x), std::abs(y));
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

/// Jacobi's rotation, of at most 45 degrees, for the Hermitian matrix with this diagonal and upper entry.
template <class S, class R = real_of<S>>
PARAXIS_HOST_DEVICE plane_solution<S> solve_hermitian_plane(R first, S coupling, R second) {
  const R half_gap = first / 2 - second / 2;
  const R largest = std::max(std::abs(half_gap), largest_part(coupling));
  if (largest == 0) return {rotation<S>::none(), rotation<S>::none(), first, second};
  const R gap = half_gap / largest;
  const S pull = coupling / largest;
  const S tangent = pull / (gap + std::copysign(std::sqrt(gap * gap + squared(pull)), gap));
  // 1 / sqrt(1 + t^2) rounds up more often than down, and thousands of such rotations would stretch a vector.
  const R secant_squared = 1 + squared(tangent);
  const R cosine = 1 - squared(tangent) / (secant_squared + std::sqrt(secant_squared));
  const R shift = real_part(tangent * conjugate(coupling));
  const rotation<S> rot{cosine, tangent * cosine};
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

/// When an off-diagonal entry is worth a rotation.
template <class R>
struct rotation_threshold {
  R relative;            ///< To the geometric mean of its two diagonal entries.
  R absolute = 0;        ///< For the entry itself.
  R least_diagonal = 0;  ///< A Gram matrix's column with fewer squares than this has vanished.

  [[nodiscard]] PARAXIS_HOST_DEVICE bool is_passed(R first, R entry, R second) const {
    first = std::abs(first);
    second = std::abs(second);
    return entry > absolute && std::min(first, second) >= least_diagonal &&
           entry > relative * std::sqrt(first) * std::sqrt(second);
  }
};

}  // namespace paraxis::detail
