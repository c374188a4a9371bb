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

template <class R>
struct divide_tree {
  /// The matrices' norms are from 1 to 2.
  static constexpr R negligible = epsilon_of<R>;

  spectral_problem problem;
  int size;    ///< Of a matrix.
  int padded;  ///< The same with its padding.
  int block;   ///< The size of this level's blocks.

  matrix_state<R>* states;  ///< One for each matrix.
  index_t* pole_counts;     ///< One for each block. Its other columns deflate, and are those of a half.
  R* diagonal;
  R* off_diagonal;

  // By column of the halves, until the merge puts its own columns there.
  R* values;
  vector_ends<R>* ends;
  R* keys;
  int* places;

  // By place: the poles in ascending order, and then what deflates. A place is a column of the result too.
  int* sources;
  R* poles;
  R* z;
  R* exact_z;
  vector_ends<R>* pole_ends;  ///< As part of the whole block, so one of them is 0.
  secular_root<R>* roots;

  [[nodiscard]] constexpr bool is_singular() const { return problem == spectral_problem::singular_values; }
  [[nodiscard]] constexpr index_t start_of(index_t column) const { return column / block * block; }
  [[nodiscard]] constexpr int place_of(index_t column) const { return static_cast<int>(column % block); }

  /// Whether a block of the same matrix follows the one at `first`.
  [[nodiscard]] constexpr bool is_followed(index_t first) const { return (first + block) % padded != 0; }

  [[nodiscard]] constexpr secular_equation<R> equation_at(index_t column) const {
    const index_t first = start_of(column);
    return {is_singular(), static_cast<int>(pole_counts[column / block]), poles + first, z + first};
  }

  /// Every writer stores the same value, so they need no order.
  constexpr void fail(index_t column) const { states[column / padded].has_failed = 1; }
};

/// A task with an item for each column of each merge.
template <class R>
struct merge_task {
  static constexpr index_t per_thread = 16;

  divide_tree<R> tree;

  [[nodiscard]] index_t length() const { return tree.block; }
  [[nodiscard]] index_t work() const { return 16 * (length() + 16); }
};

}  // namespace paraxis::detail
