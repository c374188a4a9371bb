#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/primitives/rotations/cpu/padded_rows.hpp"
#include "paraxis/primitives/rotations/reflector.hpp"

namespace paraxis::detail::cpu {

/// A = unit Q T Q', for a symmetric matrix that fits in a core's cache.
struct small_tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> off_diagonal;  ///< Entry i is at (i, i + 1).
  std::vector<double> taus;
  padded_rows reflectors;  ///< Row m acts on the first m entries.
  double unit = 1;         ///< A power of two, which leaves T near 1.

  [[nodiscard]] index_t size() const { return std::ssize(diagonal); }

  /// Gershgorin's bound on the eigenvalues.
  [[nodiscard]] double radius() const {
    double most = 0;
    for (index_t i = 0; i < size(); ++i)
      most = std::max(most, std::abs(diagonal[i]) + std::abs(off_diagonal[i]) + std::abs(before(i)));
    return most;
  }

  /// The entry that joins row i to the one before.
  [[nodiscard]] double before(index_t i) const { return i > 0 ? off_diagonal[i - 1] : 0; }
};

}  // namespace paraxis::detail::cpu

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/condensed/cpu/small_tridiagonal.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"
