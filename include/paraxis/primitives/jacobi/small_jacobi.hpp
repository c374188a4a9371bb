#pragma once

#include <algorithm>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"
#include "paraxis/primitives/rotations/rotation.hpp"

// Jacobi sweeps over a matrix that is small enough for one team.
namespace paraxis::detail {

/// One pair's rotation in a step.
template <class S>
struct planned_rotation {
  plane_solution<S> solution;
  int first;
  int second;  ///< The same as `first` if nothing is to be done.
};

/// A square matrix that is being diagonalised as left' A right.
template <class S>
struct two_sided_problem {
  matrix_ref<S> a;
  matrix_ref<S> left;   ///< Empty if A is Hermitian, where it would equal `right`.
  matrix_ref<S> right;  ///< May be empty if A is Hermitian.

  [[nodiscard]] PARAXIS_HOST_DEVICE planned_rotation<S> plan(
      index_pair pair, const rotation_threshold<real_of<S>>& threshold) const {
    const index_t i = pair.first;
    const index_t j = pair.second;
    const auto first = real_part(a(i, i));
    const auto second = real_part(a(j, j));
    const auto entry = std::max(largest_part(a(i, j)), largest_part(a(j, i)));
    if (i == j || !threshold.is_passed(first, entry, second)) return {};
    if constexpr (!is_complex<S>) {
      if (!left.empty()) {
        return {solve_general_plane(first, a(i, j), a(j, i), second), static_cast<int>(i),
                static_cast<int>(j)};
      }
    }
    return {solve_hermitian_plane<S>(first, a(i, j), second), static_cast<int>(i), static_cast<int>(j)};
  }

  PARAXIS_HOST_DEVICE void apply_right(const planned_rotation<S>& rot, index_t row) const {
    if (rot.first == rot.second) return;
    rot.solution.right.apply(a(row, rot.first), a(row, rot.second));
    if (!right.empty()) rot.solution.right.apply(right(row, rot.first), right(row, rot.second));
    if (!left.empty()) rot.solution.left.apply(left(row, rot.first), left(row, rot.second));
  }

  /// The pair's own 2 x 2 block is written exactly, which keeps small diagonal entries accurate.
  PARAXIS_HOST_DEVICE void apply_left(const planned_rotation<S>& rot, index_t col) const {
    if (rot.first == rot.second) return;
    S& upper = a(rot.first, col);
    S& lower = a(rot.second, col);
    if (col != rot.first && col != rot.second) return rot.solution.left.for_rows().apply(upper, lower);
    upper = static_cast<S>(col == rot.first ? rot.solution.first : 0);
    lower = static_cast<S>(col == rot.second ? rot.solution.second : 0);
  }
};

/// Returns whether anything was rotated. `rotations` has an entry for each slot, and is shared by the team.
template <class S, class Team>
PARAXIS_HOST_DEVICE bool sweep_both_sides(const Team& team, const two_sided_problem<S>& problem,
                                          const pair_schedule& schedule,
                                          const rotation_threshold<real_of<S>>& threshold,
                                          planned_rotation<S>* rotations) {
  const index_t size = problem.a.rows;
  bool rotated = false;
  for (index_t step = 0; step < schedule.steps(); ++step) {
    for (const index_t slot : share(team, schedule.slots())) {
      rotations[slot] = problem.plan(schedule.at(step, slot), threshold);
      rotated |= rotations[slot].first != rotations[slot].second;
    }
    team.sync();
    share_grid(team, size, schedule.slots(),
               [&](index_t row, index_t slot) { problem.apply_right(rotations[slot], row); });
    team.sync();
    share_grid(team, size, schedule.slots(),
               [&](index_t col, index_t slot) { problem.apply_left(rotations[slot], col); });
    team.sync();
  }
  return team_any(team, rotated);
}

/// For contiguous columns. Several rows are read before any is written, so that their loads overlap.
template <class S, class Team>
PARAXIS_HOST_DEVICE void rotate_columns(const Team& team, const rotation<S>& rot, const matrix_ref<S>& matrix,
                                        index_pair pair) {
  constexpr int together = 4;
  S* x = matrix.data + pair.first * matrix.col_stride;
  S* y = matrix.data + pair.second * matrix.col_stride;
  const int rows = static_cast<int>(matrix.rows);
  const int step = static_cast<int>(team.size());
  int row = static_cast<int>(team.rank());
  for (; row + (together - 1) * step < rows; row += together * step) {
    S xs[together];
    S ys[together];
    for (int i = 0; i < together; ++i) rot.apply(xs[i] = x[row + i * step], ys[i] = y[row + i * step]);
    for (int i = 0; i < together; ++i) x[row + i * step] = xs[i];
    for (int i = 0; i < together; ++i) y[row + i * step] = ys[i];
  }
  for (; row < rows; row += step) rot.apply(x[row], y[row]);
}

/// One-sided Jacobi: orthogonalises each pair of b's columns, and rotates v's alike. A `subteam` takes each
/// pair.
template <class S, class Team, class Subteam>
PARAXIS_HOST_DEVICE bool sweep_one_side(const Team& team, const Subteam& subteam, const matrix_ref<S>& b,
                                        const matrix_ref<S>& v,
                                        const rotation_threshold<real_of<S>>& threshold) {
  const pair_schedule schedule{pair_ordering::round_robin, b.cols};
  const index_range own_slots{team.rank() / subteam.size(), schedule.slots(), team.size() / subteam.size()};
  bool rotated = false;
  for (index_t step = 0; step < schedule.steps(); ++step) {
    for (const index_t slot : own_slots) {
      const index_pair pair = schedule.at(step, slot);
      if (pair.first == pair.second) continue;
      const S* x = &b(0, pair.first);
      const S* y = &b(0, pair.second);
      real_of<S> first = 0;
      real_of<S> second = 0;
      S product{};
      for (auto row = static_cast<int>(subteam.rank()); row < static_cast<int>(b.rows);
           row += static_cast<int>(subteam.size())) {
        first += squared(x[row]);
        second += squared(y[row]);
        product += conjugate(x[row]) * y[row];
      }
      first = team_sum(subteam, first);
      second = team_sum(subteam, second);
      product = team_sum(subteam, product);
      if (!threshold.is_passed(first, largest_part(product), second)) continue;
      const rotation<S> rot = solve_hermitian_plane<S>(first, product, second).right;
      rotate_columns(subteam, rot, b, pair);
      rotate_columns(subteam, rot, v, pair);
      rotated = true;
    }
    team.sync();
  }
  return team_any(team, rotated);
}

}  // namespace paraxis::detail
