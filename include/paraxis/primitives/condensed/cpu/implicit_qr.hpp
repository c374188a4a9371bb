#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "paraxis/core/error.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/jacobi/small_jacobi.hpp"
#include "paraxis/primitives/rotations/rotation.hpp"

// Implicit QR steps on tridiagonal and bidiagonal matrices that are scaled to about 1. `d` is the diagonal,
// and e[i] joins rows i and i + 1.
namespace paraxis::detail::cpu {

template <class R>
struct radial_rotation {
  rotation<R> rot;
  R radius;

  /// Turns (x, y) into (radius, 0).
  static radial_rotation of(R x, R y) {
    const R squares = x * x + y * y;
    const R radius = squares > R{1e-280} ? std::sqrt(squares) : std::hypot(x, y);
    if (radius < std::numeric_limits<R>::min()) return {givens_rotation(x, y), radius};
    return {{x / radius, y / radius}, radius};
  }
};

/// Calls `step(first, last)` on the last unreduced block, until every entry of `e` has deflated.
template <class R, class Step>
void deflate(const std::vector<R>& e, index_t size, R negligible, const char* problem, Step step) {
  index_t steps_left = 30 * size;
  for (index_t last = size - 1; last > 0;) {
    index_t first = last;
    while (first > 0 && std::abs(e[first - 1]) > negligible) --first;
    if (first == last) {
      --last;
    } else if (steps_left-- > 0) {
      step(first, last);
    } else {
      throw not_converged(concat("the ", problem, " did not converge"));
    }
  }
}

template <class R>
R rounding_of_rows(const std::vector<R>& d, const std::vector<R>& e) {
  R norm = 0;
  for (std::size_t i = 0; i < d.size(); ++i)
    norm = std::max(norm, std::abs(d[i]) + (i + 1 < d.size() ? std::abs(e[i]) : 0));
  return norm * std::numeric_limits<R>::epsilon();
}

/// How far the eigenvalue of [a b; b c] that is nearer to c lies below c: Wilkinson's shift.
template <class R>
R shift_below(R a, R b, R c) {
  const R half_gap = (a - c) / 2;
  return b * b / (half_gap + std::copysign(std::hypot(half_gap, b), half_gap));
}

/// Leaves the eigenvalues in `d`, and calls `rotate(pair, rotation)` for each rotation. `rounding` is epsilon
/// times the norm of the matrix, or of a larger one that it is part of.
template <class R, class Rotate>
void tridiagonal_qr(std::vector<R>& d, std::vector<R> e, Rotate rotate, R rounding) {
  deflate(e, std::ssize(d), rounding / 16, "symmetric eigenproblem", [&](index_t first, index_t last) {
    R x = d[first] - d[last] + shift_below(d[last - 1], e[last - 1], d[last]);
    R bulge = e[first];
    for (index_t i = first; i < last; ++i) {
      const auto [rot, radius] = radial_rotation<R>::of(x, bulge);
      if (i > first) e[i - 1] = radius;
      const R mixed = (d[i + 1] - d[i]) * rot.sine + 2 * rot.cosine * e[i];
      d[i] += rot.sine * mixed;
      d[i + 1] -= rot.sine * mixed;
      x = e[i] = rot.cosine * mixed - e[i];
      if (i + 1 < last) {
        bulge = rot.sine * e[i + 1];
        e[i + 1] *= rot.cosine;
      }
      rotate(index_pair{i, i + 1}, rot);
    }
  });
}

/// Golub and Kahan's method, which leaves the singular values in `d`, with signs.
template <class R>
class bidiagonal_qr {
 public:
  /// The columns of `left` and `right` accumulate the rotations. Both may be empty.
  bidiagonal_qr(std::vector<R>& d, std::vector<R> e, const matrix_ref<R>& left, const matrix_ref<R>& right)
      : d_(d), e_(std::move(e)), left_(left), right_(right) {}

  /// `negligible` is epsilon times the norm of the matrix, or of a larger one that it is part of.
  void run(R negligible) {
    deflate(e_, std::ssize(d_), negligible, "singular value decomposition", [&](index_t first, index_t last) {
      index_t zero = last;
      while (zero >= first && std::abs(d_[zero]) > negligible) --zero;
      if (zero < first) return chase_bulge(first, last);
      d_[zero] = 0;
      zero == last ? clear_column(first, last) : clear_row(zero, last);
    });
  }

 private:
  static void gather(const matrix_ref<R>& side, index_pair pair, rotation<R> rot) {
    if (!side.empty()) rotate_columns(serial_team{}, rot, side, pair);
  }

  void chase_bulge(index_t first, index_t last) {
    // Of the last 2 x 2 block of B'B.
    const R upper = squared(d_[last - 1]) + (last - 1 > first ? squared(e_[last - 2]) : 0);
    const R lower = squared(d_[last]) + squared(e_[last - 1]);
    R x = squared(d_[first]) - lower + shift_below(upper, d_[last - 1] * e_[last - 1], lower);
    R bulge = d_[first] * e_[first];
    for (index_t i = first; i < last; ++i) {
      const auto columns = radial_rotation<R>::of(x, bulge);
      if (i > first) e_[i - 1] = columns.radius;
      bulge = 0;
      columns.rot.apply(d_[i], e_[i]);
      columns.rot.apply(bulge, d_[i + 1]);
      gather(right_, {i, i + 1}, columns.rot);

      const auto rows = radial_rotation<R>::of(d_[i], bulge);
      d_[i] = rows.radius;
      bulge = 0;
      rows.rot.apply(e_[i], d_[i + 1]);
      if (i + 1 < last) rows.rot.apply(bulge, e_[i + 1]);
      gather(left_, {i, i + 1}, rows.rot);
      x = e_[i];
    }
  }

  /// Where the diagonal has a zero, these two chase the adjacent off-diagonal entry out, which splits the
  /// matrix.
  void clear_row(index_t row, index_t last) {
    R stray = std::exchange(e_[row], R{0});
    for (index_t i = row + 1; i <= last; ++i) {
      const auto [rot, radius] = radial_rotation<R>::of(d_[i], std::exchange(stray, R{0}));
      d_[i] = radius;
      if (i < last) rot.apply(e_[i], stray);
      gather(left_, {i, row}, rot);
    }
  }

  void clear_column(index_t first, index_t col) {
    R stray = std::exchange(e_[col - 1], R{0});
    for (index_t i = col - 1; i >= first; --i) {
      const auto [rot, radius] = radial_rotation<R>::of(d_[i], std::exchange(stray, R{0}));
      d_[i] = radius;
      if (i > first) rot.apply(e_[i - 1], stray);
      gather(right_, {i, col}, rot);
    }
  }

  std::vector<R>& d_;
  std::vector<R> e_;
  matrix_ref<R> left_;
  matrix_ref<R> right_;
};

}  // namespace paraxis::detail::cpu
