#pragma once

#include <cmath>

#include "paraxis/core/matrix_stack.hpp"
#include "paraxis/primitives/condensed/divide/tree.hpp"

// The second half of a merge: the secular equation, and its vectors. An item is a pole or a column.
namespace paraxis::detail {

template <class R>
struct merge_task {
  static constexpr index_t per_thread = 16;

  divide_tree<R> tree;

  [[nodiscard]] index_t length() const { return tree.block; }
};

template <class R>
struct find_roots : merge_task<R> {
  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t pole, const Team& team) const {
    const divide_tree<R>& tree = this->tree;
    const index_t first = tree.start_of(pole);
    const secular_equation<R> equation = tree.equation_at(first);
    if (pole - first >= equation.size) return;
    secular_root<R> root{};
    const bool converged = equation.find_root(team, static_cast<int>(pole - first), root);
    if (team.rank() != 0) return;
    if (!converged) tree.fail(pole);
    tree.roots[pole] = root;
    tree.values[first + tree.poles[pole].column] = equation.value_at(root);
  }
};

template <class R>
struct find_exact_z : merge_task<R> {
  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t pole, const Team& team) const {
    const divide_tree<R>& tree = this->tree;
    const index_t first = tree.start_of(pole);
    const secular_equation<R> equation = tree.equation_at(first);
    if (pole - first >= equation.size) return;
    const R z = equation.exact_z(team, static_cast<int>(pole - first), tree.roots + first);
    if (team.rank() != 0) return;
    tree.poles[pole].exact_z = z;
    tree.poles[pole].gain = z / tree.pole_z[pole];
  }
};

/// Finds the ends of the merged vectors, and fills the matrices that turn the halves' vectors into them.
template <class R>
struct write_mixtures : merge_task<R> {
  matrix_stack<R> right;  ///< A block for each merge, or empty for values alone.
  matrix_stack<R> left;   ///< Empty too for eigenvalues.

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t column, const Team& team) const {
    const index_t first = this->tree.start_of(column);
    const merge_column<R> how = this->tree.columns[column];
    const auto out = [&](const matrix_stack<R>& side) {
      return side.empty() ? nullptr : &side[first / this->tree.block](0, column - first);
    };
    if (how.root >= 0) {
      write_root<false>(team, first, how.root, out(right));
      if (!left.empty()) write_root<true>(team, first, how.root, out(left));
      return;
    }
    if (!right.empty()) write_deflated(team, first, how, out(right));
    // Only the right vectors of the pole at 0 were rotated.
    if (!left.empty())
      write_deflated(team, first, how.pole == 0 ? merge_column<R>{-1, -1, how.place} : how, out(left));
  }

 private:
  template <class Team>
  PARAXIS_HOST_DEVICE void write_deflated(const Team& team, index_t first, const merge_column<R>& how,
                                          R* out) const {
    for (const index_t i : share(team, this->tree.block)) {
      const merge_row<R> row = this->tree.rows[first + i];
      const bool is_earlier = row.pole == how.pole && row.place < how.place;
      out[i] = row.place == how.place ? how.own : (is_earlier ? how.factor * row.z : 0);
    }
  }

  /// Entries are taken times the root's step, and left ones over its value too, which keeps them below 1.
  template <bool IsLeft, class Team>
  PARAXIS_HOST_DEVICE void write_root(const Team& team, index_t first, int root, R* out) const {
    const divide_tree<R>& tree = this->tree;
    const secular_equation<R> equation = tree.equation_at(first);
    const merge_pole<R>* poles = tree.poles + first;
    const secular_root<R> x = tree.roots[first + root];
    const R step = IsLeft ? x.step / equation.value_at(x) : x.step;
    const auto weight = [&](index_t pole) {
      return step / equation.distance(pole, x) * (IsLeft ? equation.poles[pole] : 1);
    };

    R squares = 0;
    vector_ends<R> ends{};
    for (const index_t pole : share(team, equation.size)) {
      const R entry = IsLeft && pole == 0 ? step : poles[pole].exact_z * weight(pole);
      squares += entry * entry;
      ends = {ends.top + entry * poles[pole].ends.top, ends.bottom + entry * poles[pole].ends.bottom};
    }
    const R factor = 1 / std::sqrt(team_sum(team, squares));
    if constexpr (!IsLeft) {
      ends = {factor * team_sum(team, ends.top), factor * team_sum(team, ends.bottom)};
      if (team.rank() == 0) tree.ends[first + poles[root].column] = ends;
    }
    if (out == nullptr) return;
    for (const index_t i : share(team, tree.block)) {
      const merge_row<R> row = tree.rows[first + i];
      const R entry = row.pole < 0 ? 0 : row.z * poles[row.pole].gain * weight(row.pole);
      out[i] = factor * (IsLeft && row.place == 0 ? -step : entry);
    }
  }
};

/// Copies the columns of a merge that are those of a half. The grid is the merged block, from column `start`.
template <class R>
struct copy_unmixed {
  const merge_candidate<R>* candidates;
  const merge_column<R>* columns;
  matrix_ref<const R> halves;  ///< Side by side.
  matrix_ref<R> merged;
  index_t start;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t col) const {
    const index_t source = candidates[columns[start + col].place].row;
    const index_t at = source < halves.rows ? row : row - halves.rows;
    merged(row, start + col) = at >= 0 && at < halves.rows ? halves(at, source) : 0;
  }
};

}  // namespace paraxis::detail
