#pragma once

#include <algorithm>
#include <cstdint>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/jacobi/small_jacobi.hpp"
#include "paraxis/primitives/rotations/pair_ordering.hpp"

// Block Jacobi works on pairs of column blocks: each pair's small matrix is swept, and the accumulated
// rotations are then applied as one matrix product.
namespace paraxis::detail {

inline constexpr int widest_block = 16;
inline constexpr int widest_pair = 2 * widest_block;

/// The columns of two blocks, numbered as one.
struct block_pair {
  index_t first_start = 0;
  index_t second_start = 0;
  index_t first_size = 0;
  index_t size = 0;

  constexpr index_t operator[](index_t local) const {
    return local < first_size ? first_start + local : second_start + local - first_size;
  }
};

/// Which rotations are applied to a matrix's columns. Rows are rotated as the columns of the transpose.
enum class pair_side { right, left, left_of_transpose };

struct pair_state {
  int rotated_in_step;
  int rotated_in_sweep;
  std::uint8_t order[widest_pair];  ///< Which of the rotated columns goes to each place.
};

/// One step of a sweep over `size` columns. Each slot has its small matrices, column-major, in resident
/// memory.
template <class S>
struct block_step {
  static constexpr index_t slot_size = index_t{widest_pair} * widest_pair;

  pair_ordering ordering;
  index_t size;
  /// Puts each rotated pair's diagonal in descending order, which saves a quarter of the work or more.
  bool sorts;
  index_t step = 0;
  S* blocks = nullptr;
  S* left = nullptr;  ///< Null if the blocks are Hermitian.
  S* right = nullptr;
  pair_state* states = nullptr;
  S* remembered =
      nullptr;  ///< `widest_block` values for each column, which a back end may keep between steps.

  [[nodiscard]] constexpr index_t width() const { return std::min<index_t>(widest_block, (size + 1) / 2); }
  [[nodiscard]] constexpr pair_schedule schedule() const { return {ordering, ceil_div(size, width())}; }
  [[nodiscard]] constexpr index_t slots() const { return schedule().slots(); }

  /// Empty if the slot is idle in this step.
  [[nodiscard]] constexpr block_pair pair(index_t slot) const {
    const index_pair at = schedule().at(step, slot);
    if (at.first == at.second) return {};
    return {at.first * width(), at.second * width(), width(),
            width() + std::min(width(), size - at.second * width())};
  }

  /// The slot's matrix among `blocks`, `left` or `right`.
  [[nodiscard]] constexpr matrix_ref<S> matrix(S* family, index_t slot) const {
    if (family == nullptr) return {};
    const index_t order = pair(slot).size;
    return {family + slot * slot_size, order, order, 1, widest_pair};
  }

  [[nodiscard]] constexpr two_sided_problem<S> problem(index_t slot) const {
    return {matrix(blocks, slot), matrix(left, slot), matrix(right, slot)};
  }

  /// Pairs within a block need only one visit a sweep, so they are included only when the two blocks are
  /// adjacent.
  [[nodiscard]] constexpr pair_schedule inner_schedule(index_t slot) const {
    const block_pair at = pair(slot);
    return {ordering, at.size, at.second_start == at.first_start + at.first_size ? 0 : at.first_size};
  }

  /// An entry of the matrix that a slot's columns are multiplied by.
  [[nodiscard]] constexpr S weight(pair_side side, index_t slot, index_t row, index_t col) const {
    const S* family = side == pair_side::right || left == nullptr ? right : left;
    return conjugate_if(side == pair_side::left_of_transpose,
                        family[slot * slot_size + row + index_t{states[slot].order[col]} * widest_pair]);
  }

  /// Notes the outcome of a slot's inner sweep, which left `block`.
  template <class Team>
  PARAXIS_HOST_DEVICE void record(const Team& team, index_t slot, const matrix_ref<S>& block,
                                  bool rotated) const {
    pair_state& state = states[slot];
    const auto key = [&](index_t i) {
      return left != nullptr ? largest_part(block(i, i)) : real_part(block(i, i));
    };
    for (const index_t col : share(team, block.cols)) {
      state.order[sorts && rotated ? sorted_place(serial_team{}, static_cast<int>(block.cols),
                                                  static_cast<int>(col), [&](int i) { return -key(i); })
                                   : col] = static_cast<std::uint8_t>(col);
    }
    if (team.rank() != 0) return;
    state.rotated_in_step = rotated ? 1 : 0;
    if (step == 0 || rotated) state.rotated_in_sweep = state.rotated_in_step;
  }
};

/// Copies each pair's diagonal block out of a square matrix, or back. An item is a slot.
template <class S>
struct move_blocks {
  matrix_ref<S> square;
  block_step<S> step;
  bool puts_back;

  [[nodiscard]] static constexpr index_t length() { return block_step<S>::slot_size; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t slot, const Team& team) const {
    const block_pair pair = step.pair(slot);
    if (pair.size == 0) return;
    const matrix_ref<S> block = step.matrix(step.blocks, slot);
    const std::uint8_t* order = step.states[slot].order;
    share_grid(team, pair.size, pair.size, [&](index_t row, index_t col) {
      if (puts_back) {
        square(pair[row], pair[col]) = block(order[row], order[col]);
      } else if (step.left != nullptr) {
        block(row, col) = square(pair[row], pair[col]);
      } else if (row <= col) {
        const S entry = square(pair[row], pair[col]);
        block(col, row) = conjugate(entry);
        block(row, col) = row == col ? static_cast<S>(real_part(entry)) : entry;
      }
    });
  }
};

/// Sweeps one pair's block once, accumulating its rotations from the identity.
template <class S, class Team>
PARAXIS_HOST_DEVICE bool sweep_block(const Team& team, const two_sided_problem<S>& problem,
                                     const pair_schedule& schedule,
                                     const rotation_threshold<real_of<S>>& threshold,
                                     planned_rotation<S>* rotations) {
  share_grid(team, problem.a.rows, problem.a.rows, [&](index_t row, index_t col) {
    problem.right(row, col) = static_cast<S>(row == col ? 1 : 0);
    if (!problem.left.empty()) problem.left(row, col) = problem.right(row, col);
  });
  team.sync();
  return sweep_both_sides(team, problem, schedule, threshold, rotations);
}

}  // namespace paraxis::detail
