#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "paraxis/backend/cpu/copy.hpp"
#include "paraxis/backend/cpu/implicit_qr.hpp"
#include "paraxis/backend/cpu/product.hpp"
#include "paraxis/backend/cpu/secular.hpp"

// Cuppen's method for a tridiagonal matrix that is scaled to about 1: each half is solved by itself, and what
// joined them is then an update of rank one.
namespace paraxis::detail::cpu {

/// Joins two solved halves. Their values are in `d`, and their vectors on the diagonal of `q`, in any order.
template <class R>
class joined_halves {
 public:
  joined_halves(const runtime& runtime, R* d, const matrix_ref<R>& q, index_t half)
      : runtime_(runtime), d_(d), q_(q), half_(half) {}

  void join(R coupling, R negligible) {
    deflate(coupling, negligible);
    if (kept_.empty()) return;
    std::vector<R> poles;
    std::vector<R> z;
    for (const column& kept : kept_) {
      poles.push_back(d_[kept.index]);
      z.push_back(kept.z);
    }
    const secular_equation<R> equation(runtime_, std::move(poles), std::move(z));
    turn_vectors(equation);
    for (index_t j = 0; j < std::ssize(kept_); ++j) d_[j] = equation.value(j);
  }

 private:
  enum class rows { upper, both, lower };  // Those in which a column is not zero.

  struct column {
    index_t index;
    R z;
    rows filled;
  };

  /// Leaves out the vectors that the update hardly moves, and one of each two whose values nearly agree.
  void deflate(R coupling, R negligible) {
    const R root = std::sqrt(std::abs(coupling));
    std::vector<index_t> order(q_.cols);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](index_t a, index_t b) { return d_[a] < d_[b]; });
    for (const index_t i : order) {
      column next = i < half_ ? column{i, root * q_(half_ - 1, i), rows::upper}
                              : column{i, std::copysign(root, coupling) * q_(half_, i), rows::lower};
      if (root * std::abs(next.z) <= negligible) continue;
      if (!kept_.empty() && absorbs(next, kept_.back(), negligible)) kept_.pop_back();
      kept_.push_back(next);
    }
  }

  /// Rotates all of `earlier`'s share of z into `next`, if the diagonal stays diagonal under that.
  bool absorbs(column& next, const column& earlier, R negligible) {
    const auto [turn, radius] = radial_rotation<R>::of(next.z, earlier.z);
    const R gap = d_[next.index] - d_[earlier.index];
    if (std::abs(gap * turn.cosine * turn.sine) > negligible) return false;
    for (index_t row = 0; row < q_.rows; ++row) turn.apply(q_(row, next.index), q_(row, earlier.index));
    d_[next.index] -= gap * turn.sine * turn.sine;
    d_[earlier.index] += gap * turn.sine * turn.sine;
    next = {next.index, radius, next.filled == earlier.filled ? next.filled : rows::both};
    return true;
  }

  /// Once the kept columns are copied, the others take their places at the back, and leave the front free.
  void move_others_back() const {
    const index_t count = std::ssize(kept_);
    std::vector<bool> is_kept(q_.cols);
    for (const column& kept : kept_) is_kept[kept.index] = true;
    for (index_t front = 0, back = count; front < count; ++front) {
      if (is_kept[front]) continue;
      while (!is_kept[back]) ++back;
      d_[back] = d_[front];
      std::copy_n(&q_(0, front), q_.rows, &q_(0, back++));
    }
  }

  /// Fills the front of `q` with the kept columns times the update's vectors, skipping their halves of zeros.
  void turn_vectors(const secular_equation<R>& equation) const {
    const index_t count = std::ssize(kept_);
    const auto count_of = [&](rows filled) -> index_t {
      return std::count_if(kept_.begin(), kept_.end(),
                           [&](const column& kept) { return kept.filled == filled; });
    };
    const index_t first_lower = count_of(rows::upper);
    const buffer<R> upper = host_buffer<R>(half_, count - count_of(rows::lower), column_major);
    const buffer<R> lower = host_buffer<R>(q_.rows - half_, count - first_lower, column_major);
    index_t next_place[] = {0, first_lower, upper.cols()};
    std::vector<index_t> places;
    for (const column& kept : kept_) {
      const index_t place = places.emplace_back(next_place[static_cast<int>(kept.filled)]++);
      if (kept.filled != rows::lower) std::copy_n(&q_(0, kept.index), half_, &upper.ref()(0, place));
      if (kept.filled != rows::upper)
        std::copy_n(&q_(half_, kept.index), lower.rows(), &lower.ref()(0, place - first_lower));
    }
    move_others_back();

    const partition panels = partition::into(count, ceil_div(count, 96), 8);
    const buffer<R> scratch = host_buffer<R>(runtime_.workers_for(panels.count()), count * panels.piece);
    runtime_.for_each(panels.count(), {}, [&](index_t panel, int worker) {
      const index_t width = panels.size(panel);
      const matrix_ref<R> weights = packed_ref(&scratch.ref()(worker, 0), count, width, column_major);
      const matrix_ref<R> turned = q_.middle_cols(panels.first(panel), width);
      for (index_t j = 0; j < width; ++j)
        equation.write_vector(panels.first(panel) + j, places, &weights(0, j));
      const runtime alone{runtime_.simd};
      product(alone, as_is(upper.ref()), as_is(weights.middle_rows(0, upper.cols())),
              turned.middle_rows(0, half_), assigning);
      product(alone, as_is(lower.ref()), as_is(weights.corner(first_lower, 0)), turned.corner(half_, 0),
              assigning);
    });
  }

  const runtime& runtime_;
  R* d_;
  matrix_ref<R> q_;
  index_t half_;
  std::vector<column> kept_;  // By ascending value.
};

/// Leaves the eigenvalues in `d`, and their vectors in the columns of `q`.
template <class R>
void divide_and_conquer(const runtime& runtime, std::vector<R>& d, const std::vector<R>& e,
                        const matrix_ref<R>& q) {
  constexpr index_t largest_leaf = 32;
  const index_t size = q.rows;
  const R negligible = rounding_of_rows(d, e);
  index_t parts = 1;
  while (parts * largest_leaf < size) parts *= 2;
  const auto start = [&](index_t part) { return part * size / parts; };
  for (index_t part = 1; part < parts; ++part) {
    for (const index_t i : {start(part) - 1, start(part)}) d[i] -= std::abs(e[start(part) - 1]);
  }

  for_entries(runtime, size, size, fill_diagonal<R>{q});
  runtime.for_each(parts, {}, [&](index_t part, int /*worker*/) {
    const index_t first = start(part);
    const index_t last = start(part + 1);
    std::vector<R> values(d.begin() + first, d.begin() + last);
    const auto rotate = [&](index_t i, index_t j, rotation<R> turn) {
      for (index_t row = first; row < last; ++row) turn.apply(q(row, first + i), q(row, first + j));
    };
    tridiagonal_qr(values, {e.begin() + first, e.begin() + (last - 1)}, rotate, negligible);
    std::copy(values.begin(), values.end(), d.begin() + first);
  });

  const cpu::runtime alone{runtime.simd};
  for (index_t span = 2; span <= parts; span *= 2) {
    // The threads take a join each while there are enough, and then share each one.
    const bool are_many = parts / span / 2 >= runtime.threads;
    (are_many ? runtime : alone).for_each(parts / span, {}, [&](index_t join, int /*worker*/) {
      const index_t first = start(join * span);
      const index_t middle = start(join * span + span / 2);
      const index_t count = start((join + 1) * span) - first;
      joined_halves<R>(are_many ? alone : runtime, &d[first], q.block(first, first, count, count),
                       middle - first)
          .join(e[middle - 1], negligible);
    });
  }
}

}  // namespace paraxis::detail::cpu
