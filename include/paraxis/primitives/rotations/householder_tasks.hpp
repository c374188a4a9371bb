#pragma once

#include <algorithm>
#include <cmath>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/matrix_stack.hpp"
#include "paraxis/primitives/blas/column_tasks.hpp"

// The steps of Householder reductions that are not products.
namespace paraxis::detail {

/// LAPACK's larfg: finds H = I - tau v v' with H' x = (beta, 0, ...), where beta is real and v starts with 1.
/// One item.
template <class S>
struct make_reflector {
  using R = real_of<S>;

  matrix_ref<S> x;  ///< A column, which becomes beta and the rest of v.
  S* v;
  S* tau_v;
  S* tau;

  [[nodiscard]] index_t length() const { return x.rows; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t /*item*/, const Team& team) const {
    const S first = x(0, 0);
    R largest_below = 0;
    for (const index_t i : share(team, x.rows)) {
      v[i] = i == 0 ? S{} : x(i, 0);  // The later passes read this copy, since x may be strided.
      largest_below = std::max(largest_below, largest_part(v[i]));
    }
    largest_below = team_max(team, largest_below);
    const auto scale = power_of_two<R>::to_the(-exponent_of(std::max(largest_below, largest_part(first))));
    R tail = 0;
    for (const index_t i : share(team, x.rows)) tail += squared(scale.times(v[i]));
    tail = team_sum(team, tail);
    const S pivot = scale.times(first);
    const bool reflects = largest_below > 0 || imaginary_part(pivot) != 0;
    team.sync();

    const R norm = std::sqrt(squared(pivot) + tail);
    const R beta = reflects ? -std::copysign(norm, real_part(pivot)) : real_part(pivot);
    const S head = pivot - static_cast<S>(beta);
    const S factor = reflects ? -head / beta : S{};
    const S over_head = reflects ? conjugate(head) / squared(head) : S{};
    for (const index_t i : share(team, x.rows)) {
      const S entry = i == 0 ? S{1} : scale.times(v[i]) * over_head;
      v[i] = entry;
      tau_v[i] = factor * entry;
      x(i, 0) = i == 0 ? static_cast<S>(scale.inverse().times(beta)) : entry;
    }
    if (team.rank() == 0) *tau = factor;
  }
};

/// Writes out the ones and zeros that reflectors leave implicit. The grid is `to`, side by side.
template <class S>
struct copy_reflectors {
  matrix_stack<S> from;
  matrix_stack<S> to;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t column) const {
    const index_t matrix = to.count == 1 ? 0 : column / to.cols();
    const index_t col = column - matrix * to.cols();
    to[matrix](row, col) = row > col ? from[matrix](row, col) : static_cast<S>(row == col ? 1 : 0);
  }
};

/// LAPACK's larft: the upper triangle T of the compact WY form H_0 H_1 ... = I - V T V'. Each matrix has
/// `width` reflectors, in blocks as wide as `triangles` is high, and all stand side by side. An item is a
/// reflector, and finds its row of T.
template <class S>
struct form_wy_factor {
  static constexpr index_t per_thread = 8;

  matrix_ref<const S> products;  ///< V'V.
  const S* taus;
  index_t tau_spacing;
  matrix_ref<S> triangles;
  index_t width;

  [[nodiscard]] index_t length() const { return triangles.rows; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t item, const Team& team) const {
    const index_t own = item % width;
    const index_t row = own % triangles.rows;
    const index_t size = std::min(triangles.rows, width - own + row);
    const matrix_ref<S> t = triangles.corner(0, item - row);
    const matrix_ref<const S> g = products.corner(0, item - row);
    const S* tau = taus + item / width * tau_spacing + own - row;
    // A thread reads only the entries that it wrote.
    for (const index_t col : share(team, row)) t(row, col) = S{};
    for (index_t col = row; col < size; ++col) {
      S sum{};
      for (const index_t i : share(team, col - row)) sum += t(row, row + i) * g(row + i, col);
      sum = team_sum(team, sum);
      if (((col - row) & (team.size() - 1)) == team.rank())
        t(row, col) = col == row ? tau[col] : -tau[col] * sum;
    }
  }
};

/// Converts the one-sided update A - v y' into the symmetric rank-2 update A - v w' - w v'. One item.
template <class S>
struct symmetrize_update {
  matrix_ref<S> left;   ///< Two columns: v, and room for w.
  matrix_ref<S> right;  ///< Two columns: y, which becomes w, and room for v.
  const S* tau_v;

  [[nodiscard]] index_t length() const { return left.rows; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t /*item*/, const Team& team) const {
    real_of<S> along = 0;
    for (const index_t i : share(team, left.rows)) along += real_part(conjugate(right(i, 0)) * tau_v[i]);
    along = team_sum(team, along) / 2;
    for (const index_t i : share(team, left.rows)) {
      right(i, 0) -= left(i, 0) * along;
      left(i, 1) = right(i, 0);
      right(i, 1) = left(i, 0);
    }
  }
};

/// What pivoting knows of a column.
template <class R>
struct pivot_candidate {
  R norm;      ///< Of the part that is not yet reduced.
  R measured;  ///< That norm when it was last summed, and not downdated.
  index_t origin;
};

/// Swaps the column of largest norm into first place. One item.
template <class S>
struct choose_pivot {
  matrix_ref<S> columns;
  matrix_ref<S> pending;  ///< Has a row for each column.
  pivot_candidate<real_of<S>>* candidates;

  [[nodiscard]] index_t length() const { return columns.rows; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t /*item*/, const Team& team) const {
    const index_t best = first_largest(team, columns.cols, [&](index_t col) { return candidates[col].norm; });
    team.sync();
    const auto swap = [](auto& a, auto& b) {
      const auto old_a = a;
      a = b;
      b = old_a;
    };
    for (const index_t row : share(team, columns.rows)) swap(columns(row, 0), columns(row, best));
    for (const index_t i : share(team, pending.cols)) swap(pending(0, i), pending(best, i));
    if (team.rank() == 0) swap(candidates[0], candidates[best]);
  }
};

/// Downdates the column norms by one row of stale - left right', as in LAPACK's laqps. The rows above it are
/// reduced already.
template <class S>
struct downdate_norms {
  using R = real_of<S>;

  matrix_ref<S> stale;
  matrix_ref<const S> left;
  matrix_ref<S> right;
  index_t row;
  pivot_candidate<R>* candidates;

  [[nodiscard]] index_t length() const { return left.cols; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t col, const Team& team) const {
    pivot_candidate<R> column = candidates[col];
    if (column.norm == 0) return;
    S pending{};
    for (const index_t i : share(team, left.cols)) pending += left(row, i) * conjugate(right(col, i));
    const R kept = 1 - squared((stale(row, col) - team_sum(team, pending)) / column.norm);
    column.norm *= std::sqrt(std::max(kept, R{0}));

    // Downdating loses digits as the square of the norm's drop, so a norm that has dropped far is recomputed.
    if (column.norm < static_cast<R>(1e-4) * column.measured) {
      update_column(team, col);
      const auto below = [&](index_t i) { return stale(row + 1 + i, col); };
      column.norm = column.measured = size_of_entries(team, stale.rows - row - 1, below).norm;
    }
    team.sync();
    if (team.rank() == 0) candidates[col] = column;
  }

  /// Applies the column's pending update now. What is left may be rounding errors, whose norm holds only if
  /// they are not recomputed later.
  template <class Team>
  PARAXIS_HOST_DEVICE void update_column(const Team& team, index_t col) const {
    team.sync();
    for (const index_t at : share(team, stale.rows)) {
      S pending{};
      for (index_t i = 0; i < left.cols; ++i) pending += left(at, i) * conjugate(right(col, i));
      stale(at, col) -= pending;
    }
    team.sync();
    for (const index_t i : share(team, left.cols)) right(col, i) = S{};
  }
};

}  // namespace paraxis::detail
