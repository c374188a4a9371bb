#pragma once

#include <cmath>
#include <limits>

#include "paraxis/core/number.hpp"

namespace paraxis::detail {

/// The Householder reflector H = I - tau v v' whose adjoint turns (pivot, tail) into (beta, 0). v is
/// (1, scale * tail).
template <class S>
struct reflector {
  using R = real_of<S>;

  /// Callers scale their data to about 1, so a tail whose squares near underflow is rounding noise.
  static constexpr R least_squares = std::numeric_limits<R>::min() / epsilon_of<R> / epsilon_of<R>;

  R beta;
  S tau;
  S scale;

  PARAXIS_HOST_DEVICE static reflector of(S pivot, R tail_squares) {
    if (tail_squares + squared(imaginary_part(pivot)) < least_squares) return {real_part(pivot), S{}, S{}};
    const R beta = -std::copysign(std::sqrt(squared(pivot) + tail_squares), real_part(pivot));
    const S head = pivot - static_cast<S>(beta);
    if constexpr (is_complex<S>) {
      return {beta, -head / beta, conjugate(head) / squared(head)};
    } else {
      return {beta, -head / beta, 1 / head};
    }
  }
};

}  // namespace paraxis::detail
