#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "paraxis/primitives/blas/entry_tasks.hpp"
#include "paraxis/primitives/condensed/cpu/rank_one_merge.hpp"

// Divide and conquer: Cuppen's method for a tridiagonal matrix, and Gu and Eisenstat's for a bidiagonal one.
// The halves are solved separately, and merged by a rank-one update. The matrix is scaled to about 1.
namespace paraxis::detail::cpu {

/// The recursion tree: [0, size) is halved until the leaves are small.
class halving {
 public:
  explicit halving(index_t size) : size_(size) {
    constexpr index_t largest_leaf = 32;
    while (parts_ * largest_leaf < size) parts_ *= 2;
  }

  /// Where each leaf but the first starts.
  [[nodiscard]] std::vector<index_t> cuts() const {
    std::vector<index_t> starts;
    for (index_t part = 1; part < parts_; ++part) starts.push_back(start(part));
    return starts;
  }

  void for_leaves(const executor& cpu, const std::function<void(index_t first, index_t count)>& solve) const {
    cpu.for_each(parts_, {},
                 [&](index_t part, int /*worker*/) { solve(start(part), start(part + 1) - start(part)); });
  }

  /// Parallel across the merges of a level while there are enough of them, and then within each merge.
  void for_joins(const executor& cpu,
                 const std::function<void(const cpu::executor&, index_t first, index_t half, index_t count)>&
                     join) const {
    const cpu::executor alone{cpu.simd};
    for (index_t span = 2; span <= parts_; span *= 2) {
      const bool are_many = parts_ / span / 2 >= cpu.threads;
      (are_many ? cpu : alone).for_each(parts_ / span, {}, [&](index_t index, int /*worker*/) {
        const index_t first = start(index * span);
        join(are_many ? alone : cpu, first, start(index * span + span / 2) - first,
             start((index + 1) * span) - first);
      });
    }
  }

 private:
  [[nodiscard]] index_t start(index_t part) const { return part * size_ / parts_; }

  index_t size_;
  index_t parts_ = 1;
};

template <class R>
std::vector<R> part_of(const std::vector<R>& values, index_t first, index_t count) {
  return {values.begin() + first, values.begin() + first + count};
}

/// Leaves the eigenvalues in `d`, and their vectors in the columns of `q`.
template <class R>
void divide_tridiagonal(const executor& cpu, std::vector<R>& d, const std::vector<R>& e,
                        const matrix_ref<R>& q) {
  const R negligible = rounding_of_rows(d, e);
  const halving tree(q.rows);
  for (const index_t cut : tree.cuts()) {
    for (const index_t i : {cut - 1, cut}) d[i] -= std::abs(e[cut - 1]);
  }

  cpu.for_entries(q.rows, q.cols, fill_diagonal<R>{q});
  tree.for_leaves(cpu, [&](index_t first, index_t count) {
    std::vector<R> values = part_of(d, first, count);
    const auto gather = [&](index_pair pair, rotation<R> rot) {
      rotate_columns(serial_team{}, rot, q.block(first, first, count, count), pair);
    };
    tridiagonal_qr(values, part_of(e, first, count - 1), gather, negligible);
    std::copy(values.begin(), values.end(), d.begin() + first);
  });
  tree.for_joins(cpu, [&](const cpu::executor& team, index_t first, index_t half, index_t count) {
    rank_one_merge<R>(team, &d[first], {q.block(first, first, count, count)}, half, negligible)
        .join_tridiagonal(e[first + half - 1]);
  });
}

/// Leaves the singular values in `d`, and their vectors in the columns of `u` and `v`.
template <class R>
void divide_bidiagonal(const executor& cpu, std::vector<R>& d, const std::vector<R>& e,
                       const matrix_ref<R>& u, const matrix_ref<R>& v) {
  for (const matrix_ref<R>& q : {u, v}) cpu.for_entries(q.rows, q.cols, fill_diagonal<R>{q});
  const R negligible = rounding_of_rows(d, e);
  if (negligible == 0) return;
  const halving tree(u.rows);
  const std::vector<R> diagonal = d;
  for (const index_t cut : tree.cuts()) d[cut - 1] = 0;

  tree.for_leaves(cpu, [&](index_t first, index_t count) {
    const matrix_ref<R> left = u.block(first, first, count, count);
    std::vector<R> values = part_of(d, first, count);
    bidiagonal_qr(values, part_of(e, first, count - 1), left, v.block(first, first, count, count))
        .run(negligible);
    for (index_t col = 0; col < count; ++col) {
      for (index_t row = 0; values[col] < 0 && row < count; ++row) left(row, col) = -left(row, col);
      d[first + col] = std::abs(values[col]);
    }
  });
  tree.for_joins(cpu, [&](const cpu::executor& team, index_t first, index_t half, index_t count) {
    rank_one_merge<R>(team, &d[first],
                      {v.block(first, first, count, count), u.block(first, first, count, count)}, half,
                      negligible)
        .join_bidiagonal(diagonal[first + half - 1], e[first + half - 1], first + count < u.rows);
  });
}

}  // namespace paraxis::detail::cpu
