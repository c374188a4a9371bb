#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "paraxis/primitives/condensed/divide/tree.hpp"

// The first half of a merge: which of the halves' values stay as they are, and which become poles.
//
// LAPACK rotates close values together one after the other. Here the number line is cut into cells of a
// negligible width, and the values in one cell are made equal, which each column can do by itself.
namespace paraxis::detail {

template <class R>
inline constexpr R deflated_key = std::numeric_limits<R>::max();

/// A column's entry of z, and whether that is too small to matter.
template <class R>
struct coupling_of {
  PARAXIS_HOST_DEVICE coupling_of(const divide_tree<R>& tree, index_t column) {
    const index_t cut = tree.start_of(column) + tree.block / 2 - 1;
    const R beside = tree.off_diagonal[cut];
    const R root = tree.is_singular() ? 1 : std::sqrt(std::abs(beside));
    const auto [top, bottom] = tree.ends[column];
    if (column <= cut) {
      ends = {top, 0};
      z = bottom * (tree.is_singular() ? tree.diagonal[cut] : root);
    } else {
      ends = {0, bottom};
      z = top * (tree.is_singular() ? beside : std::copysign(root, beside));
    }
    is_negligible = root * std::abs(z) <= tree.negligible;
    is_null = tree.is_singular() && tree.values[column] == null_value;
    if (is_null && is_negligible && column <= cut) z = tree.negligible;
  }

  vector_ends<R> ends;
  R z;
  bool is_negligible;
  bool is_null;
};

/// A column's key is its value's cell. The null vectors have cell 0 to themselves. The grid is one column.
template <class R>
struct find_keys {
  divide_tree<R> tree;

  PARAXIS_HOST_DEVICE void operator()(index_t column, index_t /*col*/) const {
    const coupling_of<R> own(tree, column);
    const R cell = std::rint(tree.values[column] / tree.negligible);
    const R key = tree.is_singular() ? std::max(cell, R{1}) : cell;
    tree.keys[column] = own.is_null ? 0 : (own.is_negligible ? deflated_key<R> : key);
  }
};

template <class R>
struct sort_poles : merge_task<R> {
  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t column, const Team& team) const {
    const divide_tree<R>& tree = this->tree;
    const index_t first = tree.start_of(column);
    const auto row = static_cast<int>(column - first);
    const R* keys = tree.keys + first;
    const R key = keys[row];
    const auto step = static_cast<int>(team.size());
    int below = 0;
    int equal = 0;
    int equal_before = 0;
    for (auto i = static_cast<int>(team.rank()); i < tree.block; i += step) {
      below += keys[i] < key;
      if (keys[i] != key) continue;
      ++equal;
      equal_before += i < row;
    }
    below = team_sum(team, below);
    equal = team_sum(team, equal);
    const int place = below + team_sum(team, equal_before);
    if (team.rank() != 0) return;

    const bool deflates = key == deflated_key<R>;
    if (place + 1 == tree.block) tree.pole_counts[first / tree.block] = deflates ? below : tree.block;
    const coupling_of<R> own(tree, column);
    // A value that is alone in its cell only keeps clear of the edges, lest two poles all but coincide.
    const R reach = equal > 1 || own.is_null ? 0 : R{15} / 32;
    const R value = tree.values[column];
    tree.poles[first + place] =
        deflates ? value : tree.negligible * std::clamp(value / tree.negligible, key - reach, key + reach);
    tree.z[first + place] = own.z;
    tree.pole_ends[first + place] = own.ends;
    tree.sources[first + place] = row;
    tree.places[column] = place;
  }
};

}  // namespace paraxis::detail
