#pragma once

#include "paraxis/primitives/condensed/divide/secular.hpp"

// What the tasks of divide and conquer share.
//
// Each matrix is padded to a leaf's size times a power of two, so that a level's blocks are all alike. The
// matrices follow each other, and each array has an entry for each of their columns.
namespace paraxis::detail {

inline constexpr int largest_leaf = 32;

/// Above every true value. The padding is a diagonal of these, which deflates exactly.
inline constexpr int padding_value = 8;

/// Marks the null vector that a bidiagonal block gains when its last row is cut off, and sorts it first.
inline constexpr int null_value = -1;

template <class R>
struct matrix_state {
  R unit;  ///< A power of two that the matrix was divided by, or 0 if it is zero.
  int has_failed;
};

/// An eigenvector's first and last entries, or a right singular vector's. The values need no others.
template <class R>
struct vector_ends {
  R top;
  R bottom;
};

/// A column of one of a merge's halves.
template <class R>
struct merge_candidate {
  R value;
  R z;
  vector_ends<R> ends;  ///< As part of the whole block, so one of them is 0.
  int row;
};

/// Candidates of nearly equal value, rotated into one.
template <class R>
struct merge_pole {
  vector_ends<R> ends;
  R exact_z;
  R gain;      ///< `exact_z` over the length of its candidates' z.
  int column;  ///< Of the result, for the root just above it.
};

/// A row of the matrix that multiplies the halves' vectors.
template <class R>
struct merge_row {
  R z;
  int place;  ///< Among the candidates, by ascending value.
  int pole;   ///< -1 if its z is negligible.
};

/// A column of that matrix. One that belongs to no root has `own` in the row at `place`, and `factor` times z
/// in the earlier rows of `pole`.
template <class R>
struct merge_column {
  int root;  ///< -1 if it has deflated.
  int pole = -1;
  int place = 0;
  R own = 1;
  R factor = 0;
};

struct merge_counts {
  int poles;
  int mixed;  ///< The columns after these are columns of a half, unchanged.
};

template <class R>
struct divide_tree {
  /// The matrices' norms are from 1 to 2.
  static constexpr R negligible = epsilon_of<R>;

  spectral_problem problem;
  int size;    ///< Of a matrix.
  int padded;  ///< The same with its padding.
  int block;   ///< The size of this level's blocks.

  matrix_state<R>* states;  ///< One for each matrix.
  merge_counts* counts;     ///< One for each block.
  R* diagonal;
  R* off_diagonal;
  R* values;
  vector_ends<R>* ends;
  merge_candidate<R>* candidates;
  R* pole_values;
  R* pole_z;
  merge_pole<R>* poles;
  secular_root<R>* roots;
  merge_row<R>* rows;
  merge_column<R>* columns;

  [[nodiscard]] constexpr bool is_singular() const { return problem == spectral_problem::singular_values; }
  [[nodiscard]] constexpr index_t start_of(index_t column) const { return column / block * block; }

  /// Whether a block of the same matrix follows the one at `first`.
  [[nodiscard]] constexpr bool is_followed(index_t first) const { return (first + block) % padded != 0; }

  [[nodiscard]] constexpr secular_equation<R> equation_at(index_t first) const {
    return {is_singular(), counts[first / block].poles, pole_values + first, pole_z + first};
  }

  /// Every writer stores the same value, so they need no order.
  constexpr void fail(index_t column) const { states[column / padded].has_failed = 1; }
};

}  // namespace paraxis::detail
