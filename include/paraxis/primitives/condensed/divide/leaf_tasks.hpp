#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "paraxis/core/matrix_stack.hpp"
#include "paraxis/primitives/condensed/divide/tree.hpp"
#include "paraxis/primitives/condensed/implicit_qr.hpp"

// The start and the end of divide and conquer.
namespace paraxis::detail {

/// Scales and pads the diagonals. An item is a matrix.
template <class S>
struct load_diagonals {
  using R = real_of<S>;

  static constexpr index_t per_thread = 4;

  matrix_ref<const S> diagonals;  ///< A column for each matrix.
  matrix_ref<const S> off_diagonals;
  divide_tree<R> tree;

  [[nodiscard]] index_t length() const { return tree.padded; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t matrix, const Team& team) const {
    const auto entry = [&](const matrix_ref<const S>& from, index_t i) {
      return i < from.rows ? real_part(from(i, matrix)) : R{0};
    };
    R norm = 0;
    bool is_bad = false;
    for (const index_t i : share(team, tree.size)) {
      const R row = std::abs(entry(diagonals, i)) + std::abs(entry(off_diagonals, i));
      is_bad |= !is_finite_number(row);
      norm = std::max(norm, row);
    }
    is_bad = team_any(team, is_bad);
    norm = is_bad ? 0 : team_max(team, norm);
    const R unit = norm > 0 ? std::ldexp(R{1}, exponent_of(norm)) : 0;
    for (const index_t i : share(team, tree.padded)) {
      const index_t at = matrix * tree.padded + i;
      tree.diagonal[at] = i >= tree.size ? padding_value : (unit > 0 ? entry(diagonals, i) / unit : 0);
      tree.off_diagonal[at] = unit > 0 ? entry(off_diagonals, i) / unit : 0;
    }
    if (team.rank() == 0) tree.states[matrix] = {unit, is_bad};
  }
};

/// Implicit QR on each leaf. Every thread finds the rotations, and applies them to its own rows.
template <class R>
struct solve_leaves {
  static constexpr index_t per_thread = sizeof(R) == 4 ? 4 : 2;

  divide_tree<R> tree;
  matrix_stack<R> right;  ///< A block for each leaf.
  matrix_stack<R> left;   ///< Empty for eigenvalues.

  [[nodiscard]] index_t length() const { return tree.block; }
  [[nodiscard]] index_t work() const { return 16 * length() * length(); }
  [[nodiscard]] index_t scratch_bytes() const {
    return length() * (2 + (left.empty() ? 1 : 2) * per_thread) * index_t{sizeof(R)};
  }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t leaf, const Team& team) const {
    const int size = tree.block;
    const index_t first = leaf * size;
    auto scratch = team.template scratch<R, 2 * largest_leaf*(largest_leaf + 1)>();
    const auto d = scratch.data();
    const auto e = d + size;
    for (int i = 0; i < size; ++i) {
      d[i] = tree.diagonal[first + i];
      e[i] = tree.off_diagonal[first + i];
    }
    const bool has_null = tree.is_singular() && tree.is_followed(first);
    if (has_null) d[size - 1] = 0;
    if (!tree.is_singular()) {
      d[size - 1] -= std::abs(e[size - 1]);
      if (first % tree.padded != 0) d[0] -= std::abs(tree.off_diagonal[first - 1]);
    }

    const own_rows<Team, decltype(e + 0)> v(team, e + size, size);
    if (tree.is_singular()) {
      const decltype(v) u(team, v.end(), size);
      if (!bidiagonal_qr(d, e, u, v).run(size, tree.negligible)) tree.fail(first);
      u.store(left[leaf], [&](int col) { return std::copysign(R{1}, d[col]); });
    } else if (!tridiagonal_qr(d, e, size, v, tree.negligible)) {
      tree.fail(first);
    }
    v.store(right[leaf], [](int /*col*/) { return R{1}; });
    team.sync();
    for (const index_t col : share(team, size)) {
      const R value = tree.is_singular() ? std::abs(d[static_cast<int>(col)]) : d[static_cast<int>(col)];
      tree.values[first + col] = has_null && col + 1 == size ? null_value : value;
      tree.ends[first + col] = {right[leaf](0, col), right[leaf](size - 1, col)};
    }
  }

 private:
  /// A thread's rows of a matrix that starts as the identity.
  template <class Team, class Line>
  class own_rows {
   public:
    PARAXIS_HOST_DEVICE own_rows(const Team& team, Line entries, int size)
        : team_(team), entries_(entries), size_(size) {
      for_each_entry([](R& entry, int row, int col) { entry = row == col ? 1 : 0; });
    }

    [[nodiscard]] PARAXIS_HOST_DEVICE Line end() const { return entries_ + size_ * count(); }

    PARAXIS_HOST_DEVICE void operator()(int first, int second, rotation<R> rot) const {
      const Line x = entries_ + first * count();
      const Line y = entries_ + second * count();
      for (int start = 0; start < count(); start += per_thread) {
        R xs[per_thread];
        R ys[per_thread];
        for (int i = 0; i < per_thread; ++i) rot.apply(xs[i] = x[start + i], ys[i] = y[start + i]);
        for (int i = 0; i < per_thread; ++i) x[start + i] = xs[i];
        for (int i = 0; i < per_thread; ++i) y[start + i] = ys[i];
      }
    }

    template <class Sign>
    PARAXIS_HOST_DEVICE void store(const matrix_ref<R>& out, Sign sign) const {
      for_each_entry([&](R entry, int row, int col) {
        if (row < size_) out.data[col * out.col_stride + row] = entry * sign(col);
      });
    }

   private:
    [[nodiscard]] constexpr int count() const {
      return static_cast<int>(std::same_as<Team, serial_team> ? round_up(size_, per_thread) : per_thread);
    }

    template <class Body>
    PARAXIS_HOST_DEVICE void for_each_entry(Body body) const {
      for (int col = 0; col < size_; ++col) {
        for (int i = 0; i < count(); ++i)
          body(entries_[col * count() + i], static_cast<int>(team_.rank() + i * team_.size()), col);
      }
    }

    Team team_;
    Line entries_;
    int size_;
  };
};

/// Writes the values in descending order, without the padding, and NaN for a matrix that failed. An item is a
/// column.
template <class R>
struct order_values {
  static constexpr index_t per_thread = 16;

  divide_tree<R> tree;
  matrix_ref<R> values;  ///< A column for each matrix.
  matrix_ref<int> order;

  [[nodiscard]] index_t length() const { return tree.padded; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t column, const Team& team) const {
    const index_t matrix = column / tree.padded;
    const auto own = static_cast<int>(column % tree.padded);
    const R* all = tree.values + matrix * tree.padded;
    const auto [unit, has_failed] = tree.states[matrix];
    const int padding = tree.padded - tree.size;
    const int place = has_failed != 0
                          ? own
                          : sorted_place(team, tree.padded, own, [&](int i) { return -all[i]; }) - padding;
    if (team.rank() != 0 || place < 0 || place >= tree.size) return;
    values(place, matrix) = has_failed != 0 ? std::numeric_limits<R>::quiet_NaN() : all[own] * unit;
    order(place, matrix) = own;
  }
};

/// out = [Z 0; 0 I], cut to its shape, with Z's columns in order. The grid is the stack side by side.
template <class S>
struct gather_vectors {
  using R = real_of<S>;

  matrix_stack<R> z;
  matrix_ref<const int> order;
  matrix_stack<S> out;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t column) const {
    const index_t matrix = column / out.cols();
    const index_t col = column - matrix * out.cols();
    const bool is_inside = row < order.rows && col < order.rows;
    out[matrix](row, col) = is_inside ? z[matrix](row, order(col, matrix)) : static_cast<R>(row == col);
  }
};

}  // namespace paraxis::detail
