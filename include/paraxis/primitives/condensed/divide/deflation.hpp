#pragma once

#include <algorithm>
#include <cmath>

#include "paraxis/primitives/condensed/divide/tree.hpp"

// The first half of a merge: which of the halves' values stay as they are, and which become poles.
namespace paraxis::detail {

/// Finds z, and sorts the halves' columns by ascending value. An item is a column.
template <class R>
struct sort_candidates {
  static constexpr index_t per_thread = 16;

  divide_tree<R> tree;

  [[nodiscard]] index_t length() const { return tree.block; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t column, const Team& team) const {
    const index_t first = tree.start_of(column);
    const auto row = static_cast<int>(column - first);
    const R* values = tree.values + first;
    const int place = sorted_place(team, tree.block, row, [&](int i) { return values[i]; });
    if (team.rank() != 0) return;

    const index_t cut = first + tree.block / 2 - 1;
    const R coupling = tree.off_diagonal[cut];
    const R root = std::sqrt(std::abs(coupling));
    const auto [top, bottom] = tree.ends[column];
    merge_candidate<R>& out = tree.candidates[first + place];
    if (column <= cut) {
      out = {values[row], bottom * (tree.is_singular() ? tree.diagonal[cut] : root), {top, 0}, row};
    } else {
      out = {values[row],
             top * (tree.is_singular() ? coupling : std::copysign(root, coupling)),
             {0, bottom},
             row};
    }
  }
};

/// Takes one merge's candidates in order. No vector is rotated: `merge_column` records what that would do.
template <class R>
class deflation {
 public:
  PARAXIS_HOST_DEVICE deflation(const divide_tree<R>& tree, index_t first)
      : tree_(tree),
        first_(first),
        back_(tree.block),
        z_scale_(tree.is_singular() ? 1
                                    : std::sqrt(std::abs(tree.off_diagonal[first + tree.block / 2 - 1]))) {}

  PARAXIS_HOST_DEVICE void take(merge_candidate<R> next, int place) {
    constexpr R negligible = divide_tree<R>::negligible;
    const bool is_null = tree_.is_singular() && next.value == null_value;
    int pole = poles_ - 1;
    if (is_null && place == 0) {
      next.value = 0;
      next.z = std::copysign(std::max(std::abs(next.z), +negligible), next.z);
      pole = open(next);
    } else if (is_null) {
      join(next, place, --back_, 0);
      tree_.values[first_ + back_] = null_value;
    } else if (z_scale_ * std::abs(next.z) <= negligible) {
      pole = -1;
      settle(--back_, next.value, next.ends, {-1, -1, place});
    } else {
      if (tree_.is_singular()) next.value = std::max(next.value, +negligible);  // Apart from the pole at 0.
      const R gap = next.value - last_.value;
      const bool is_close =
          gap * std::abs(next.z * last_.z) <= negligible * (squared(next.z) + squared(last_.z));
      if (is_close && poles_ > (tree_.is_singular() ? 1 : 0)) {
        join(next, place, front_++, gap);
      } else {
        pole = open(next);
      }
    }
    tree_.rows[first_ + next.row] = {next.z, place, pole};
  }

  PARAXIS_HOST_DEVICE void finish() {
    close();
    tree_.counts[first_ / tree_.block] = {poles_, front_};
  }

 private:
  PARAXIS_HOST_DEVICE int open(const merge_candidate<R>& next) {
    close();
    last_ = next;
    last_column_ = front_++;
    tree_.columns[first_ + last_column_] = {poles_};
    return poles_++;
  }

  PARAXIS_HOST_DEVICE void close() const {
    if (poles_ == 0) return;
    const index_t at = first_ + poles_ - 1;
    tree_.pole_values[at] = last_.value;
    tree_.pole_z[at] = last_.z;
    tree_.poles[at] = {last_.ends, 0, 0, last_column_};
  }

  /// Rotates the last pole's z into `next`'s. What is orthogonal to both deflates, as `column`.
  PARAXIS_HOST_DEVICE void join(const merge_candidate<R>& next, int place, int column, R gap) {
    const R radius = std::sqrt(squared(next.z) + squared(last_.z));
    const R cosine = next.z / radius;
    const R sine = last_.z / radius;
    const vector_ends<R> a = last_.ends;
    const vector_ends<R> b = next.ends;
    settle(column, last_.value + gap * sine * sine,
           {cosine * a.top - sine * b.top, cosine * a.bottom - sine * b.bottom},
           {-1, poles_ - 1, place, -sine, cosine / last_.z});
    last_.value += gap * cosine * cosine;
    last_.z = radius;
    last_.ends = {sine * a.top + cosine * b.top, sine * a.bottom + cosine * b.bottom};
  }

  PARAXIS_HOST_DEVICE void settle(int column, R value, vector_ends<R> ends,
                                  const merge_column<R>& how) const {
    tree_.values[first_ + column] = value;
    tree_.ends[first_ + column] = ends;
    tree_.columns[first_ + column] = how;
  }

  const divide_tree<R>& tree_;
  index_t first_;
  int front_ =
      0;  // Columns that mix several of the halves' are dealt from the front, and others from the back.
  int back_;
  R z_scale_;
  int poles_ = 0;
  merge_candidate<R> last_{};  // The latest pole, which may yet grow.
  int last_column_ = 0;
};

/// An item is a merge, which one thread takes.
template <class R>
struct deflate_merges {
  static constexpr index_t per_thread = index_t{1} << 30;

  divide_tree<R> tree;

  [[nodiscard]] index_t length() const { return tree.block; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t merge, const Team& team) const {
    if (team.rank() != 0) return;
    constexpr int in_flight = 8;
    const merge_candidate<R>* candidates = tree.candidates + merge * tree.block;
    deflation<R> scan(tree, merge * tree.block);
    for (int start = 0; start < tree.block; start += in_flight) {
      merge_candidate<R> ahead[in_flight];
      for (int i = 0; i < in_flight; ++i) ahead[i] = candidates[std::min(start + i, tree.block - 1)];
      PARAXIS_ROLLED
      for (int i = 0; i < std::min(+in_flight, tree.block - start); ++i) scan.take(ahead[i], start + i);
    }
    scan.finish();
  }
};

}  // namespace paraxis::detail
