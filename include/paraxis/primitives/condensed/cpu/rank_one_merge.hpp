#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "paraxis/core/order.hpp"
#include "paraxis/primitives/blas/kernels.hpp"
#include "paraxis/primitives/condensed/cpu/implicit_qr.hpp"
#include "paraxis/primitives/condensed/cpu/secular.hpp"

namespace paraxis::detail::cpu {

/// The merge step of divide and conquer: deflation, the secular equation, and the update of the vectors. The
/// halves' values are in `d`, and their vectors in the diagonal blocks of each side, in any order.
template <class R>
class rank_one_merge {
 public:
  /// `sides` are the eigenvectors, or the right and then the left singular vectors.
  rank_one_merge(const executor& cpu, R* d, std::vector<matrix_ref<R>> sides, index_t half, R negligible)
      : cpu_(cpu),
        d_(d),
        sides_(std::move(sides)),
        half_(half),
        count_(sides_[0].cols),
        negligible_(negligible) {}

  /// coupling
  ///  has been subtracted from the two diagonal entries next to it.
  void join_tridiagonal(R coupling) {
    const R root = std::sqrt(std::abs(coupling));
    for (const index_t i : order_by(d_, count_, std::less{})) {
      const column next = column_at(i, root, std::copysign(root, coupling));
      if (root * std::abs(next.z) > negligible_) keep(next, 0);
    }
    solve(secular_problem::eigenvalues);
  }

  /// The upper half was solved with its last row, of `diagonal` and `above`, set to zero, so its last value
  /// is 0. So is the lower half's if it `ends_in_zero`, and that one stays last.
  void join_bidiagonal(R diagonal, R above, bool ends_in_zero) {
    column null{half_ - 1, column_at(half_ - 1, diagonal, above).z, rows::both};
    if (ends_in_zero) {
      const auto [rot, radius] = radial_rotation<R>::of(null.z, column_at(--count_, diagonal, above).z);
      rotate_columns(serial_team{}, rot, sides_[0], {null.index, count_});
      null.z = radius;
    }
    null.z = std::copysign(std::max(std::abs(null.z), negligible_), null.z);
    kept_.push_back(null);
    for (const index_t i : order_by(d_, count_, std::less{})) {
      const column next = column_at(i, diagonal, above);
      if (i == null.index || std::abs(next.z) <= negligible_) continue;
      d_[i] = std::max(d_[i], negligible_);  // Apart from the pole at 0.
      keep(next, 1);
    }
    solve(secular_problem::singular_values);
  }

 private:
  enum class rows { upper, both, lower };  // Those in which a column is not zero.

  struct column {
    index_t index;
    R z;
    rows filled;
  };

  [[nodiscard]] column column_at(index_t i, R upper_gain, R lower_gain) const {
    return i < half_ ? column{i, upper_gain * sides_[0](half_ - 1, i), rows::upper}
                     : column{i, lower_gain * sides_[0](half_, i), rows::lower};
  }

  /// Deflates the previous column if its value is close to `next`'s, unless it is one of the first `fixed`.
  void keep(column next, index_t fixed) {
    if (std::ssize(kept_) > fixed && deflates(next, kept_.back())) kept_.pop_back();
    kept_.push_back(next);
  }

  /// Rotates `earlier`'s entry of z into `next`'s, if the off-diagonal entry that this creates is negligible.
  bool deflates(column& next, const column& earlier) {
    const auto [rot, radius] = radial_rotation<R>::of(next.z, earlier.z);
    const R gap = d_[next.index] - d_[earlier.index];
    if (std::abs(gap * rot.cosine * rot.sine) > negligible_) return false;
    for (const matrix_ref<R>& q : sides_) rotate_columns(serial_team{}, rot, q, {next.index, earlier.index});
    d_[next.index] -= gap * rot.sine * rot.sine;
    d_[earlier.index] += gap * rot.sine * rot.sine;
    next = {next.index, radius, next.filled == earlier.filled ? next.filled : rows::both};
    return true;
  }

  /// The non-deflated columns' results go to the front, and the deflated columns move to the back.
  void solve(secular_problem problem) {
    if (kept_.empty()) return;
    std::vector<R> poles;
    std::vector<R> z;
    for (const column& kept : kept_) {
      poles.push_back(d_[kept.index]);
      z.push_back(kept.z);
    }
    const secular_equation<R> equation(cpu_, problem, std::move(poles), std::move(z));
    for (std::size_t side = 0; side < sides_.size(); ++side)
      update_vectors(equation, sides_[side], side == 1);
    move_deflated_back(packed_ref(d_, 1, count_));
    for (index_t j = 0; j < std::ssize(kept_); ++j) d_[j] = equation.value(j);
  }

  void move_deflated_back(const matrix_ref<R>& q) const {
    std::vector<bool> is_kept(count_);
    for (const column& kept : kept_) is_kept[kept.index] = true;
    for (index_t front = 0, back = std::ssize(kept_); front < std::ssize(kept_); ++front) {
      if (is_kept[front]) continue;
      while (!is_kept[back]) ++back;
      std::copy_n(&q(0, front), q.rows, &q(0, back++));
    }
  }

  /// Multiplies the non-deflated columns by the rank-one update's vectors, skipping their zero blocks.
  void update_vectors(const secular_equation<R>& equation, const matrix_ref<R>& q, bool is_left) const {
    const index_t count = std::ssize(kept_);
    const auto count_of = [&](rows filled) -> index_t {
      return std::count_if(kept_.begin(), kept_.end(),
                           [&](const column& kept) { return kept.filled == filled; });
    };
    const index_t first_lower = count_of(rows::upper);
    const buffer<R> upper = host_buffer<R>(half_, count - count_of(rows::lower), column_major);
    const buffer<R> lower = host_buffer<R>(q.rows - half_, count - first_lower, column_major);
    index_t next_place[] = {0, first_lower, upper.cols()};
    std::vector<index_t> places;
    for (const column& kept : kept_) {
      const index_t place = places.emplace_back(next_place[static_cast<int>(kept.filled)]++);
      if (kept.filled != rows::lower) std::copy_n(&q(0, kept.index), half_, &upper.ref()(0, place));
      if (kept.filled != rows::upper)
        std::copy_n(&q(half_, kept.index), lower.rows(), &lower.ref()(0, place - first_lower));
    }
    move_deflated_back(q);

    const partition panels = partition::into(count, ceil_div(count, 96), 8);
    const buffer<R> scratch = host_buffer<R>(cpu_.workers_for(panels.count()), count * panels.piece);
    cpu_.for_each(panels.count(), {}, [&](index_t panel, int worker) {
      const index_t width = panels.size(panel);
      const matrix_ref<R> weights = packed_ref(&scratch.ref()(worker, 0), count, width, column_major);
      const matrix_ref<R> updated = q.middle_cols(panels.first(panel), width);
      for (index_t j = 0; j < width; ++j)
        equation.write_vector(panels.first(panel) + j, is_left, places, &weights(0, j));
      const executor alone{cpu_.simd};
      gemm(alone, as_is(upper.ref()), as_is(weights.middle_rows(0, upper.cols())),
           updated.middle_rows(0, half_), assigning);
      gemm(alone, as_is(lower.ref()), as_is(weights.corner(first_lower, 0)), updated.corner(half_, 0),
           assigning);
    });
  }

  const executor& cpu_;
  R* d_;
  std::vector<matrix_ref<R>> sides_;
  index_t half_;
  index_t count_;  // Of the columns that take part.
  R negligible_;
  std::vector<column> kept_;  // Not deflated, by ascending value.
};

}  // namespace paraxis::detail::cpu
