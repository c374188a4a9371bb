#pragma once

#include <cmath>

#include "paraxis/core/number.hpp"

namespace paraxis::detail {

/// The Householder reflector I - tau v v' that turns (pivot, tail) into (beta, 0). v is (1, scale * tail).
struct reflector {
  double beta;
  double tau;
  double scale;

  /// Callers scale their data to about 1, so a tail whose squares near underflow is rounding noise.
  PARAXIS_HOST_DEVICE static reflector of(double pivot, double tail_squares) {
    if (tail_squares < 1e-280) return {pivot, 0, 0};
    const double beta = -std::copysign(std::sqrt(pivot * pivot + tail_squares), pivot);
    return {beta, (beta - pivot) / beta, 1 / (pivot - beta)};
  }
};

}  // namespace paraxis::detail
