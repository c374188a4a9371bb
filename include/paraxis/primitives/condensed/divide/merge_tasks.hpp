#pragma once

#include <cmath>

#include "paraxis/core/matrix_stack.hpp"
#include "paraxis/primitives/condensed/divide/tree.hpp"

// The second half of a merge: the secular equation, and its vectors.
namespace paraxis::detail {

template <class R>
struct find_roots : merge_task<R> {
  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t column, const Team& team) const {
    const divide_tree<R>& tree = this->tree;
    const int place = tree.place_of(column);
    const secular_equation<R> equation = tree.equation_at(column);
    // Where there is no root, the pole is itself a value.
    R value = tree.poles[column];
    secular_root<R> root{};
    if (equation.has_root(place)) {
      if (!equation.find_root(team, place, root)) tree.fail(column);
      value = equation.value_at(root);
    } else if (tree.is_singular() && place == 0) {
      value = null_value;
    }
    if (team.rank() != 0) return;
    tree.roots[column] = root;
    tree.values[column] = value;
  }
};

template <class R>
struct find_exact_z : merge_task<R> {
  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t column, const Team& team) const {
    const divide_tree<R>& tree = this->tree;
    const int place = tree.place_of(column);
    const secular_equation<R> equation = tree.equation_at(column);
    if (place >= equation.size) return;
    const R z = equation.exact_z(team, place, tree.roots + (column - place));
    if (team.rank() == 0) tree.exact_z[column] = z;
  }
};

/// Finds the ends of the merged vectors, and fills the matrices that turn the halves' vectors into them.
template <class R>
struct write_mixtures : merge_task<R> {
  matrix_stack<R> right;  ///< A block for each merge, or empty for values alone.
  matrix_stack<R> left;   ///< Empty too for eigenvalues.

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t column, const Team& team) const {
    const divide_tree<R>& tree = this->tree;
    const index_t merge = column / tree.block;
    const index_t first = tree.start_of(column);
    const int place = tree.place_of(column);
    const secular_equation<R> equation = tree.equation_at(column);
    const auto write_right = [&](int begin, int end, auto entry) {
      const vector_ends<R> ends =
          write(team, first, begin, end, entry, right.empty() ? nullptr : &right[merge](0, place));
      if (team.rank() == 0) tree.ends[column] = ends;
    };
    const auto write_left = [&](int begin, int end, auto entry) {
      if (!left.empty()) write(team, first, begin, end, entry, &left[merge](0, place));
    };

    if (equation.has_root(place)) {
      // Entries are taken times the root's step, and left ones over its value too, which keeps them below 1.
      const secular_root<R> x = tree.roots[column];
      const R* z = tree.exact_z + first;
      write_right(0, equation.size,
                  [&](int i) { return z[i] * quick_quotient(x.step, equation.distance(i, x)); });
      const R step = left.empty() ? 0 : x.step / equation.value_at(x);
      write_left(0, equation.size, [&](int i) {
        return i == 0 ? -step : z[i] * equation.poles[i] * quick_quotient(step, equation.distance(i, x));
      });
      return;
    }
    const deflated_vector vector(team, equation, place);
    write_right(vector.begin, vector.last + 1, vector);
    // Of two null vectors, only the right ones are mixed. The second left one is the row that was cut off.
    write_left(place == 0 ? 1 : vector.begin, vector.last + 1, vector);
  }

 private:
  /// Past the poles, an axis. Among equal poles, what the next one's axis adds to those up to here that is
  /// orthogonal to z.
  struct deflated_vector {
    template <class Team>
    PARAXIS_HOST_DEVICE deflated_vector(const Team& team, const secular_equation<R>& equation, int place)
        : z(equation.z), begin(place), last(place) {
      if (place >= equation.size) return;
      begin = equation.first_equal(place);
      last = place + 1;
      R squares = 0;
      for (const index_t i : share(team, last - begin)) squares += squared(z[begin + i]);
      factor = -z[last] / team_sum(team, squares);
    }

    constexpr R operator()(int i) const { return i == last ? 1 : factor * z[i]; }

    const R* z;
    int begin;
    int last;
    R factor = 0;
  };

  /// Writes the unit vector along `entry`, which is zero outside the places [begin, end), and returns its
  /// ends.
  template <class Team, class Entry>
  PARAXIS_HOST_DEVICE vector_ends<R> write(const Team& team, index_t first, int begin, int end, Entry entry,
                                           R* out) const {
    const divide_tree<R>& tree = this->tree;
    const auto rank = static_cast<int>(team.rank());
    const auto step = static_cast<int>(team.size());
    const vector_ends<R>* pole_ends = tree.pole_ends + first;
    R squares = 0;
    vector_ends<R> ends{};
    for (int i = begin + rank; i < end; i += step) {
      const R x = entry(i);
      squares += x * x;
      ends = {ends.top + x * pole_ends[i].top, ends.bottom + x * pole_ends[i].bottom};
    }
    const R factor = 1 / std::sqrt(team_sum(team, squares));
    const int* places = tree.places + first;
    for (int row = rank; out != nullptr && row < tree.block; row += step)
      out[row] = places[row] >= begin && places[row] < end ? factor * entry(places[row]) : 0;
    return {factor * team_sum(team, ends.top), factor * team_sum(team, ends.bottom)};
  }
};

/// Copies the columns of a merge that are those of a half. The grid is the merged block, from column `start`.
template <class R>
struct copy_unmixed {
  const int* sources;
  matrix_ref<const R> halves;  ///< Side by side.
  matrix_ref<R> merged;
  index_t start;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t col) const {
    const index_t source = sources[start + col];
    const index_t at = source < halves.rows ? row : row - halves.rows;
    merged(row, start + col) = at >= 0 && at < halves.rows ? halves(at, source) : 0;
  }
};

}  // namespace paraxis::detail
