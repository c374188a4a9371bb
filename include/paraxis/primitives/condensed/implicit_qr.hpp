#pragma once

#include <cmath>
#include <type_traits>
#include <utility>

#include "paraxis/primitives/rotations/reflector.hpp"
#include "paraxis/primitives/rotations/rotation.hpp"

// Implicit QR steps on tridiagonal and bidiagonal matrices that are scaled to about 1. `d` is the diagonal,
// and e[i] joins rows i and i + 1. The vectors are the caller's: `rotate(i, j, rotation)` turns two of them.
namespace paraxis::detail {

template <class R>
struct radial_rotation {
  rotation<R> rot;
  R radius;

  /// Turns (x, y) into (radius, 0).
  PARAXIS_HOST_DEVICE static radial_rotation of(R x, R y) {
    const R squares = x * x + y * y;
    if (squares < reflector<R>::least_squares) {
      const rotation<R> rot = givens_rotation(x, y);
      return {rot, rot.cosine * x + rot.sine * y};
    }
    const R factor = inverse_root(squares);
    return {{x * factor, y * factor}, squares * factor};
  }
};

/// Calls `step(first, last)` on the last unreduced block, until every entry of `e` has deflated. Returns
/// whether that took a reasonable number of steps.
template <class R, class Line, class Step>
PARAXIS_HOST_DEVICE bool deflate(Line e, int size, R negligible, Step step) {
  int last = size - 1;
  for (int steps = 0; steps < 30 * size; ++steps) {
    while (last > 0 && !(std::abs(e[last - 1]) > negligible)) --last;
    if (last <= 0) return true;
    int first = last - 1;
    while (first > 0 && std::abs(e[first - 1]) > negligible) --first;
    step(first, last);
  }
  return false;
}

/// How far the eigenvalue of [a b; b c] that is nearer to c lies below c: Wilkinson's shift.
template <class R>
PARAXIS_HOST_DEVICE R shift_below(R a, R b, R c) {
  const R half_gap = (a - c) / 2;
  return b * b / (half_gap + std::copysign(std::sqrt(half_gap * half_gap + b * b), half_gap));
}

/// Leaves the eigenvalues in `d`, and returns whether they converged. `rounding` is epsilon times the norm of
/// the matrix, or of a larger one that it is part of.
template <class R, class Line, class Rotate>
PARAXIS_HOST_DEVICE bool tridiagonal_qr(Line d, Line e, int size, const Rotate& rotate, R rounding) {
  return deflate(e, size, rounding / 16, [&](int first, int last) {
    R x = d[first] - d[last] + shift_below(d[last - 1], e[last - 1], d[last]);
    R bulge = e[first];
    R upper = d[first];
    R between = e[first];
    PARAXIS_ROLLED
    for (int i = first; i < last; ++i) {
      const R lower = d[i + 1];
      const R next = i + 1 < last ? e[i + 1] : 0;
      const auto [rot, radius] = radial_rotation<R>::of(x, bulge);
      if (i > first) e[i - 1] = radius;
      const R mixed = (lower - upper) * rot.sine + 2 * rot.cosine * between;
      d[i] = upper + rot.sine * mixed;
      upper = lower - rot.sine * mixed;
      x = rot.cosine * mixed - between;
      bulge = rot.sine * next;
      between = rot.cosine * next;
      rotate(i, i + 1, rot);
    }
    d[last] = upper;
    e[last - 1] = x;
  });
}

/// Golub and Kahan's method, which leaves the singular values in `d`, with signs.
template <class Line, class Rotate>
class bidiagonal_qr {
 public:
  using R = std::remove_reference_t<decltype(std::declval<Line>()[0])>;

  PARAXIS_HOST_DEVICE bidiagonal_qr(Line d, Line e, const Rotate& left, const Rotate& right)
      : d_(d), e_(e), left_(left), right_(right) {}

  /// Returns whether it converged. `negligible` is as `rounding` above.
  PARAXIS_HOST_DEVICE bool run(int size, R negligible) {
    return deflate(e_, size, negligible, [&](int first, int last) {
      int zero = last;
      while (zero >= first && std::abs(d_[zero]) > negligible) --zero;
      if (zero < first) return chase_bulge(first, last);
      d_[zero] = 0;
      zero == last ? clear_column(first, last) : clear_row(zero, last);
    });
  }

 private:
  PARAXIS_HOST_DEVICE void chase_bulge(int first, int last) {
    // Of the last 2 x 2 block of B'B.
    const R upper = squared(d_[last - 1]) + (last - 1 > first ? squared(e_[last - 2]) : 0);
    const R lower = squared(d_[last]) + squared(e_[last - 1]);
    R x = squared(d_[first]) - lower + shift_below(upper, d_[last - 1] * e_[last - 1], lower);
    R bulge = d_[first] * e_[first];
    for (int i = first; i < last; ++i) {
      const auto columns = radial_rotation<R>::of(x, bulge);
      if (i > first) e_[i - 1] = columns.radius;
      bulge = 0;
      columns.rot.apply(d_[i], e_[i]);
      columns.rot.apply(bulge, d_[i + 1]);
      right_(i, i + 1, columns.rot);

      const auto rows = radial_rotation<R>::of(d_[i], bulge);
      d_[i] = rows.radius;
      bulge = 0;
      rows.rot.apply(e_[i], d_[i + 1]);
      if (i + 1 < last) rows.rot.apply(bulge, e_[i + 1]);
      left_(i, i + 1, rows.rot);
      x = e_[i];
    }
  }

  /// Where the diagonal has a zero, these two chase the adjacent off-diagonal entry out, which splits the
  /// matrix.
  PARAXIS_HOST_DEVICE void clear_row(int row, int last) {
    R stray = e_[row];
    e_[row] = 0;
    for (int i = row + 1; i <= last; ++i) {
      const auto [rot, radius] = radial_rotation<R>::of(d_[i], stray);
      d_[i] = radius;
      stray = 0;
      if (i < last) rot.apply(e_[i], stray);
      left_(i, row, rot);
    }
  }

  PARAXIS_HOST_DEVICE void clear_column(int first, int col) {
    R stray = e_[col - 1];
    e_[col - 1] = 0;
    for (int i = col - 1; i >= first; --i) {
      const auto [rot, radius] = radial_rotation<R>::of(d_[i], stray);
      d_[i] = radius;
      stray = 0;
      if (i > first) rot.apply(e_[i - 1], stray);
      right_(i, col, rot);
    }
  }

  Line d_;
  Line e_;
  const Rotate& left_;
  const Rotate& right_;
};

}  // namespace paraxis::detail
