#pragma once

#include <algorithm>

#include "paraxis/primitives/blas/cpu/strip_product.hpp"
#include "paraxis/primitives/condensed/band/kernels.hpp"

namespace paraxis::detail::cpu {

/// A position's reflectors from a few sweeps in a row. Each starts a row below the one before.
template <class R>
struct reflector_group {
  static constexpr int size = 4;
  static constexpr int height = band_width + size - 1;

  R entries[height][size];
  R overlaps[size][size];  ///< Their dot products, below the diagonal.

  static reflector_group of(const R* reflectors) {
    reflector_group group{};
    for (int i = 0; i < size; ++i) {
      for (int row = 0; row < band_width; ++row) group.entries[row + i][i] = reflectors[i * band_width + row];
    }
    for (const auto& row : group.entries) {
      for (int i = 1; i < size; ++i) {
        for (int j = 0; j < size; ++j) group.overlaps[i][j] += row[i] * row[j];
      }
    }
    return group;
  }
};

}  // namespace paraxis::detail::cpu

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/condensed/band/cpu/back_transform.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// Each position's reflectors are applied from the last sweep to the first, before any of the next
/// position's. A task takes a strip of columns through all of them.
template <class R>
void apply_chase(const executor& cpu, const chase_job<R>& job, const matrix_ref<R>& target) {
  using group = reflector_group<R>;
  constexpr index_t per_tile = band_width / group::size;
  const int positions = job.positions();
  const buffer<group> groups = host_buffer<group>(job.tiles(), per_tile);
  const auto groups_of = [&](index_t position) {  // In the order of their use.
    return &groups.ref()(job.tiles() - packed_position(0, positions - position), 0);
  };
  cpu.for_each(positions, {}, [&](index_t position, int /*worker*/) {
    group* next = groups_of(position);
    for (int level = positions - 1; level >= position; --level) {
      for (index_t i = per_tile - 1; i >= 0; --i)
        *next++ = group::of(job.tile(static_cast<int>(position), level) + i * group::size * band_width);
    }
  });

  const index_t width = with_simd(cpu.simd, [](auto isa) { return strip_width<R>(isa); });
  for_each_strip<R>(cpu, target, width, 1 + job.sweeps_at(-1), [&](const matrix_ref<R>& strip) {
    for (int position = 0; position < positions; ++position) {
      with_simd(cpu.simd, [&](auto isa) {
        apply_groups(isa, groups_of(position), job.sweeps_at(position) / group::size,
                     &strip(1 + job.sweeps_at(0) - group::size, 0));
      });
    }
  });
}

}  // namespace paraxis::detail::cpu
