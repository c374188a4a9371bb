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
  static constexpr index_t per_thread = 1;

  divide_tree<R> tree;
  matrix_stack<R> right;  ///< A block for each leaf.
  matrix_stack<R> left;   ///< Empty for eigenvalues.

  [[nodiscard]] index_t length() const { return tree.block; }

  template <class Team>
  PARAXIS_HOST_DEVICE void operator()(index_t leaf, const Team& team) const {
    const int size = tree.block;
    const index_t first = leaf * size;
    R d[largest_leaf];
    R e[largest_leaf];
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

    const own_rows<Team> v(team, right[leaf]);
    const own_rows<Team> u(team, left[leaf]);
    const bool converged = tree.is_singular() ? bidiagonal_qr(d, e, u, v).run(size, tree.negligible)
                                              : tridiagonal_qr(d, e, size, v, tree.negligible);
    if (!converged) tree.fail(first);
    for (int col = 0; tree.is_singular() && col < size; ++col) {
      if (d[col] < 0) u.negate(col);
      d[col] = std::abs(d[col]);
    }
    team.sync();
    for (const index_t col : share(team, size)) {
      tree.values[first + col] = has_null && col + 1 == size ? null_value : d[col];
      tree.ends[first + col] = {right[leaf](0, col), right[leaf](size - 1, col)};
    }
  }

 private:
  /// A thread's rows of a column-major matrix that starts as the identity.
  template <class Team>
  class own_rows {
   public:
    PARAXIS_HOST_DEVICE own_rows(const Team& team, const matrix_ref<R>& q)
        : team_(team),
          data_(q.data),
          size_(static_cast<int>(q.rows)),
          stride_(static_cast<int>(q.col_stride)) {
      for (int col = 0; col < size_; ++col)
        each([&](int row) { data_[col * stride_ + row] = row == col ? 1 : 0; });
    }

    PARAXIS_HOST_DEVICE void operator()(int first, int second, rotation<R> rot) const {
      each([&](int row) { rot.apply(data_[first * stride_ + row], data_[second * stride_ + row]); });
    }

    PARAXIS_HOST_DEVICE void negate(int col) const {
      each([&](int row) { data_[col * stride_ + row] *= -1; });
    }

   private:
    template <class Body>
    PARAXIS_HOST_DEVICE void each(Body body) const {
      PARAXIS_ROLLED
      for (auto row = static_cast<int>(team_.rank()); row < size_; row += static_cast<int>(team_.size()))
        body(row);
    }

    Team team_;
    R* data_;
    int size_;
    int stride_;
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
