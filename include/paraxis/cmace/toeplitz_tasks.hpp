#pragma once

#include <algorithm>
#include <cmath>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail {

/// (x, y) <- (x + k y, y + k x). Loading two pairs before storing lets a CPU vectorise, and a GPU overlap the
/// loads.
template <class Team>
PARAXIS_HOST_DEVICE void mix_pairs(const Team& team, double* x, double* y, index_t count, double k) {
  const index_t step = team.size();
  index_t i = team.rank();
  for (; i + step < count; i += 2 * step) {
    const double x0 = x[i];
    const double x1 = x[i + step];
    const double y0 = y[i];
    const double y1 = y[i + step];
    x[i] = x0 + k * y0;
    x[i + step] = x1 + k * y1;
    y[i] = y0 + k * x0;
    y[i + step] = y1 + k * x1;
  }
  if (i >= count) return;
  const double x0 = x[i];
  x[i] = x0 + k * y[i];
  y[i] += k * x0;
}

/// Schur's and Levinson's recursions, which take the same step: (x[i], y[i]) <- (x[i] + k y[i - 1], y[i - 1]
/// + k x[i]). Up to the order reached, x and y hold the polynomials that the steps make of 1 and 0. Beyond it
/// they hold Schur's generators, whose next x gives the next reflection k.
struct toeplitz_lattice {
  static constexpr double least_error = 1e-14;

  double* x;
  double* y;
  double* error;  ///< Of the predictor, as a share of the diagonal.
  index_t size;
};

struct start_lattice {
  matrix_ref<const double> generators;
  double error;
  toeplitz_lattice lattice;

  PARAXIS_HOST_DEVICE void operator()(index_t i, index_t /*col*/) const {
    lattice.x[i] = i == 0 ? 1 : generators(0, i - 1);
    lattice.y[i] = i == 0 ? 0 : generators(1, i - 1);
    if (i == 0) *lattice.error = error;
  }
};

/// Takes `steps` steps at once, by overlapped tiling. An item is a segment. A step moves values one place to
/// the right, so an item needs only its segment, a halo of `steps` entries to its left, and the `steps`
/// entries that give the reflection coefficients. It works on copies of all three, end to end.
struct advance_lattice {
  static constexpr index_t steps = 128;
  static constexpr index_t segment = 768;
  static constexpr index_t width = 2 * steps + segment;

  toeplitz_lattice from;
  toeplitz_lattice to;
  index_t order;               ///< That of the first step.
  matrix_ref<double> scratch;  ///< Two rows of `width` for each item.

  [[nodiscard]] static constexpr index_t length() { return steps * width; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    double* const x = &scratch(2 * item, 0);
    double* const y = &scratch(2 * item + 1, 0);
    const index_t origin = item * segment - 2 * steps;
    const index_t end = std::min(index_t{width}, from.size - origin);
    for (const index_t place : share(team, end)) {
      const index_t i = place + (place < steps ? order : origin);
      const bool exists = i >= 0 && i < from.size;
      x[place] = exists ? from.x[i] : 0;
      y[place] = exists ? from.y[i] : 0;
    }
    team.sync();

    // y's entries stay where they lie, so after each step they pair with the x one place further on.
    double error = *from.error;
    index_t taken = 0;
    for (; taken < steps && order + taken < from.size && error > toeplitz_lattice::least_error; ++taken) {
      const double reflection = -x[taken] / error;
      error *= (1 - reflection) * (1 + reflection);
      const index_t first = taken + 1;
      const index_t place = order + taken - origin;
      const index_t handed_over = place >= steps && place < end ? place : end;  // From Schur to Levinson.
      mix_pairs(team, x + first, y, handed_over - first, reflection);
      if (handed_over < end) {
        if (team.rank() == 0) x[place] = reflection * y[place - first];
        mix_pairs(team, x + place + 1, y + place + 1 - first, end - place - 1, reflection);
      }
      team.sync();
    }

    for (const index_t i : share(team, end - 2 * steps)) {
      to.x[item * segment + i] = x[2 * steps + i];
      to.y[item * segment + i] = y[2 * steps + i - taken];
    }
    if (item == 0 && team.rank() == 0) *to.error = error;
  }
};

/// Scales Levinson's predictor, which is what the steps make of 1 and 1, to the first column of L. That of U
/// is its reverse, one place down.
struct write_factors {
  matrix_ref<const double> transfer;
  double scale;
  matrix_ref<double> factors;

  PARAXIS_HOST_DEVICE void operator()(index_t i, index_t /*col*/) const {
    const index_t last = factors.cols - 1;
    const double entry = (transfer(0, i) + transfer(1, last - i)) * scale;
    factors(0, i) = entry;
    factors(1, i == 0 ? 0 : last + 1 - i) = i == 0 ? 0 : entry;
  }
};

}  // namespace paraxis::detail
