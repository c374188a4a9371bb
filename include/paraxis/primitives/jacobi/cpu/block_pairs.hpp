#pragma once

#include <algorithm>
#include <array>
#include <concepts>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/primitives/jacobi/block_pairs.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/jacobi/cpu/block_pairs.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

// One step of a block Jacobi sweep. The SIMD kernels see a complex column x as two real ones, x and ix.
namespace paraxis::detail::cpu {

/// Some rows of a pair's columns, as contiguous real columns.
template <class S>
class gathered_pair {
 public:
  using R = real_of<S>;

  static constexpr index_t parts = is_complex<S> ? 2 : 1;
  static constexpr index_t most_rows = 96 / parts;

  gathered_pair(const matrix_ref<const S>& rows, const block_pair& pair) : pair_(pair) {
    for (index_t i = 0; i < parts * widest_pair; ++i)
      columns_[i] = values_[std::min(i, parts * pair.size - 1)];
    for (index_t col = 0; col < pair.size; ++col) {
      const S* from = &rows(0, pair[col]);
      for (index_t row = 0; row < rows.rows; ++row) {
        const S value = from[row * rows.row_stride];
        values_[col][parts * row] = real_part(value);
        if constexpr (is_complex<S>) {
          values_[col][2 * row + 1] = value.im;
          values_[pair.size + col][2 * row] = -value.im;
          values_[pair.size + col][2 * row + 1] = value.re;
        }
      }
    }
  }

  [[nodiscard]] R* const* columns() const { return columns_; }

  void scatter(const matrix_ref<S>& rows) const {
    for (index_t col = 0; col < pair_.size; ++col) {
      S* to = &rows(0, pair_[col]);
      for (index_t row = 0; row < rows.rows; ++row)
        to[row * rows.row_stride] =
            from_parts<S>(values_[col][parts * row], values_[col][parts * row + parts - 1]);
    }
  }

 private:
  block_pair pair_;
  alignas(cache_line) R values_[parts * widest_pair][parts * most_rows];
  R* columns_[parts * widest_pair];
};

/// Pointers to a pair's columns, with the last one repeated to fill the list.
template <class S>
std::array<S*, widest_pair> columns_of(const matrix_ref<S>& matrix, const block_pair& pair) {
  std::array<S*, widest_pair> columns{};
  for (index_t i = 0; i < widest_pair; ++i) columns[i] = &matrix(0, pair[std::min(i, pair.size - 1)]);
  return columns;
}

/// Fills a slot's block with its columns' Gram matrix. The two diagonal blocks are reused from their last
/// inner sweep, if they have had one in this sweep: that nearly halves the work.
template <class S>
void pair_products(simd_level simd, const matrix_ref<const S>& matrix, const block_step<S>& step,
                   index_t slot) {
  using R = real_of<S>;
  const block_pair pair = step.pair(slot);
  const bool both_have_met = step.step > 1 && pair.first_start > 0;
  const index_t across = both_have_met ? step.inner_schedule(slot).across : 0;
  R sums[gathered_pair<S>::parts][block_step<S>::slot_size] = {};
  const auto add = [&](const R* const* a, const R* const* b, index_t length, R* to) {
    with_simd(simd, [&](auto isa) { add_upper_dots(isa, a, b, pair.size, across, length, to); });
  };
  if constexpr (is_complex<S>) {
    const partition pieces{matrix.rows, gathered_pair<S>::most_rows};
    for (index_t piece = 0; piece < pieces.count(); ++piece) {
      const gathered_pair<S> rows(matrix.middle_rows(pieces.first(piece), pieces.size(piece)), pair);
      add(rows.columns(), rows.columns(), 2 * pieces.size(piece), sums[0]);
      add(rows.columns() + pair.size, rows.columns(), 2 * pieces.size(piece), sums[1]);
    }
  } else {
    const auto columns = columns_of(matrix, pair);
    add(columns.data(), columns.data(), matrix.rows, sums[0]);
  }

  const matrix_ref<S> gram = step.matrix(step.blocks, slot);
  for (index_t col = 0; col < pair.size; ++col) {
    const index_t top = col < across ? 0 : across;
    for (index_t row = 0, at = col * widest_pair; row <= col; ++row, ++at) {
      const S value = across > 0 && row >= top
                          ? step.remembered[pair[col] * widest_block + row - top]
                          : from_parts<S>(sums[0][at], sums[gathered_pair<S>::parts - 1][at]);
      gram(row, col) = row == col ? static_cast<S>(real_part(value)) : value;
      gram(col, row) = conjugate(gram(row, col));
    }
  }
}

template <class S>
void remember_products(const block_step<S>& step, index_t slot) {
  const block_pair pair = step.pair(slot);
  const matrix_ref<S> gram = step.matrix(step.blocks, slot);
  const auto& order = step.states[slot].order;
  for (index_t col = 0; col < pair.size; ++col) {
    const index_t top = col < pair.first_size ? 0 : pair.first_size;
    for (index_t row = top; row <= col; ++row)
      step.remembered[pair[col] * widest_block + row - top] = gram(order[row], order[col]);
  }
}

template <class S>
void sweep_pair(simd_level simd, const block_step<S>& step, index_t slot,
                const rotation_threshold<real_of<S>>& threshold) {
  const two_sided_problem<S> problem = step.problem(slot);
  const pair_schedule schedule = step.inner_schedule(slot);
  bool rotated = false;
  if constexpr (std::same_as<S, double>) {
    rotated = with_simd(simd, [&](auto isa) { return sweep_block(isa, problem, schedule, threshold); });
  } else {
    planned_rotation<S> rotations[widest_block];
    rotated = sweep_block(serial_team{}, problem, schedule, threshold, rotations);
  }
  step.record(serial_team{}, slot, problem.a, rotated);
}

template <class S>
void sweep_pairs(const executor& cpu, const block_step<S>& step,
                 const rotation_threshold<real_of<S>>& threshold) {
  cpu.for_each(step.slots(), {},
               [&](index_t slot, int /*worker*/) { sweep_pair(cpu.simd, step, slot, threshold); });
}

template <class S>
void rotate_block_pair(simd_level simd, const matrix_ref<S>& matrix, const block_step<S>& step,
                       pair_side side, index_t slot) {
  using R = real_of<S>;
  const block_pair pair = step.pair(slot);
  constexpr index_t parts = gathered_pair<S>::parts;
  R weights[parts * widest_pair][widest_pair] = {};
  for (index_t col = 0; col < pair.size; ++col) {
    for (index_t row = 0; row < pair.size; ++row) {
      const S weight = step.weight(side, slot, row, col);
      weights[row][col] = real_part(weight);
      if constexpr (is_complex<S>) weights[pair.size + row][col] = weight.im;
    }
  }
  const auto mix = [&](R* const* columns, index_t rows) {
    with_simd(simd, [&](auto isa) {
      mix_columns(isa, columns, parts * pair.size, pair.size, parts * rows, weights[0]);
    });
  };

  if constexpr (!is_complex<S>) {
    if (matrix.row_stride == 1) return mix(columns_of(matrix, pair).data(), matrix.rows);
  }
  const partition pieces{matrix.rows, gathered_pair<S>::most_rows};
  for (index_t piece = 0; piece < pieces.count(); ++piece) {
    const matrix_ref<S> part = matrix.middle_rows(pieces.first(piece), pieces.size(piece));
    const gathered_pair<S> rows(part.read_only(), pair);
    mix(rows.columns(), part.rows);
    rows.scatter(part);
  }
}

template <class S>
void rotate_block_pairs(const executor& cpu, const matrix_ref<S>& matrix, const block_step<S>& step,
                        pair_side side) {
  const partition pieces{matrix.rows, 2400};
  cpu.for_each(step.slots() * pieces.count(), {}, [&](index_t task, int /*worker*/) {
    const index_t slot = task / pieces.count();
    const index_t piece = task % pieces.count();
    if (step.states[slot].rotated_in_step == 0) return;
    rotate_block_pair(cpu.simd, matrix.middle_rows(pieces.first(piece), pieces.size(piece)), step, side,
                      slot);
  });
}

/// One thread forms a pair's Gram matrix, sweeps it and rotates the columns, while they are in its cache.
template <class S>
void sweep_column_pairs(const executor& cpu, const matrix_ref<S>& x, const block_step<S>& step,
                        const rotation_threshold<real_of<S>>& threshold) {
  cpu.for_each(step.slots(), {}, [&](index_t slot, int /*worker*/) {
    if (step.pair(slot).size > 0) pair_products(cpu.simd, x.read_only(), step, slot);
    sweep_pair(cpu.simd, step, slot, threshold);
    remember_products(step, slot);
    if (step.states[slot].rotated_in_step != 0) rotate_block_pair(cpu.simd, x, step, pair_side::right, slot);
  });
}

}  // namespace paraxis::detail::cpu
