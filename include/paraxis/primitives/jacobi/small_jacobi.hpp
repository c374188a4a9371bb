#pragma once

#include <algorithm>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"
#include "paraxis/primitives/rotations/rotation.hpp"

// Jacobi sweeps over a matrix that is small enough for one team.
namespace paraxis::detail {

/// One pair's part in a step.
template <class S>
struct planned_turn {
  plane_solution<S> solution;
  int first;
  int second;  ///< The same as `first` if nothing is to be done.
};

/// A square matrix on its way to left' A right = diagonal.
template <class S>
struct two_sided_problem {
  matrix_ref<S> a;
  matrix_ref<S> left;   ///< Empty if A is Hermitian, where it would equal `right`.
  matrix_ref<S> right;  ///< May be empty if A is Hermitian.

  [[nodiscard]] PARAXIS_HOST_DEVICE planned_turn<S> plan(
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

  PARAXIS_HOST_DEVICE void turn_columns(const planned_turn<S>& turn, index_t row) const {
    if (turn.first == turn.second) return;
    turn.solution.right.apply(a(row, turn.first), a(row, turn.second));
    if (!right.empty()) turn.solution.right.apply(right(row, turn.first), right(row, turn.second));
    if (!left.empty()) turn.solution.left.apply(left(row, turn.first), left(row, turn.second));
  }

  /// The pair's own 2 x 2 block is written exactly, which keeps small diagonal entries accurate.
  PARAXIS_HOST_DEVICE void turn_rows(const planned_turn<S>& turn, index_t col) const {
    if (turn.first == turn.second) return;
    S& upper = a(turn.first, col);
    S& lower = a(turn.second, col);
    if (col != turn.first && col != turn.second) return turn.solution.left.for_rows().apply(upper, lower);
    upper = static_cast<S>(col == turn.first ? turn.solution.first : 0);
    lower = static_cast<S>(col == turn.second ? turn.solution.second : 0);
  }
};

/// Says whether anything was rotated. `turns` has room for a step's slots, and the whole team sees it.
template <class S, class Team>
PARAXIS_HOST_DEVICE bool sweep_both_sides(const Team& team, const two_sided_problem<S>& problem,
                                          const pair_schedule& schedule,
                                          const rotation_threshold<real_of<S>>& threshold,
                                          planned_turn<S>* turns) {
  const index_t size = problem.a.rows;
  bool rotated = false;
  for (index_t step = 0; step < schedule.steps(); ++step) {
    for (const index_t slot : share(team, schedule.slots())) {
      turns[slot] = problem.plan(schedule.at(step, slot), threshold);
      rotated |= turns[slot].first != turns[slot].second;
    }
    team.sync();
    share_grid(team, size, schedule.slots(),
               [&](index_t row, index_t slot) { problem.turn_columns(turns[slot], row); });
    team.sync();
    share_grid(team, size, schedule.slots(),
               [&](index_t col, index_t slot) { problem.turn_rows(turns[slot], col); });
    team.sync();
  }
  return team_any(team, rotated);
}

/// For contiguous columns. Several rows are read before any is written, so that their loads overlap.
template <class S, class Team>
PARAXIS_HOST_DEVICE void rotate_columns(const Team& team, const rotation<S>& turn,
                                        const matrix_ref<S>& matrix, index_pair pair) {
  constexpr int together = 4;
  S* x = matrix.data + pair.first * matrix.col_stride;
  S* y = matrix.data + pair.second * matrix.col_stride;
  const int rows = static_cast<int>(matrix.rows);
  const int step = static_cast<int>(team.size());
  int row = static_cast<int>(team.rank());
  for (; row + (together - 1) * step < rows; row += together * step) {
    S xs[together];
    S ys[together];
    for (int i = 0; i < together; ++i) turn.apply(xs[i] = x[row + i * step], ys[i] = y[row + i * step]);
    for (int i = 0; i < together; ++i) x[row + i * step] = xs[i];
    for (int i = 0; i < together; ++i) y[row + i * step] = ys[i];
  }
  for (; row < rows; row += step) turn.apply(x[row], y[row]);
}

/// Rotates each pair of b's columns to be orthogonal, and v's alike. A `crew` within the team takes each
/// pair.
template <class S, class Team, class Crew>
PARAXIS_HOST_DEVICE bool sweep_one_side(const Team& team, const Crew& crew, const matrix_ref<S>& b,
                                        const matrix_ref<S>& v,
                                        const rotation_threshold<real_of<S>>& threshold) {
  const pair_schedule schedule{pair_ordering::round_robin, b.cols};
  const index_range own_slots{team.rank() / crew.size(), schedule.slots(), team.size() / crew.size()};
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
      for (auto row = static_cast<int>(crew.rank()); row < static_cast<int>(b.rows);
           row += static_cast<int>(crew.size())) {
        first += squared(x[row]);
        second += squared(y[row]);
        product += conjugate(x[row]) * y[row];
      }
      first = team_sum(crew, first);
      second = team_sum(crew, second);
      product = team_sum(crew, product);
      if (!threshold.is_passed(first, largest_part(product), second)) continue;
      const rotation<S> turn = solve_hermitian_plane<S>(first, product, second).right;
      rotate_columns(crew, turn, b, pair);
      rotate_columns(crew, turn, v, pair);
      rotated = true;
    }
    team.sync();
  }
  return team_any(team, rotated);
}

}  // namespace paraxis::detail
