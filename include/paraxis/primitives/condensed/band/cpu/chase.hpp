#pragma once

#include <algorithm>
#include <array>

#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/primitives/condensed/band/kernels.hpp"

namespace paraxis::detail::cpu {

template <class R>
struct alignas(64) band_line {
  R at[band_width];
};

template <class R>
using band_tile = std::array<band_line<R>, band_width>;

/// A position's tiles, and its last messages. Neither is written again before it has been read.
template <class R>
struct chase_position {
  band_tile<R> left;
  band_tile<R> square;
  band_line<R> reflector;
  leading_row<band_line<R>, R> row;
};

}  // namespace paraxis::detail::cpu

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/condensed/band/cpu/chase.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// A step waits only for steps of no greater sweep, and no greater sum of sweep and position. So rectangles
/// in those two coordinates run as a wavefront, and each stays in a cache.
template <class R>
void chase_bulges(const executor& cpu, const chase_job<R>& job) {
  const int positions = job.positions();
  const buffer<chase_position<R>> all = host_buffer<chase_position<R>>(1, positions);
  cpu.for_each(positions, {}, [&](index_t position, int /*worker*/) {
    for (int i = 0; i < job.tile_size; ++i) {
      const int row = i % band_width;
      const int col = i / band_width;
      all.data()[position].left[col].at[row] = job.entry(static_cast<int>(position), row, col - band_width);
      all.data()[position].square[col].at[row] = job.entry(static_cast<int>(position), row, col);
    }
  });

  constexpr int side = 8;
  const auto run_rectangle = [&](int first_sweep, int first_sum) {
    // A few sweeps follow each other closely, so that their tiles are still in the L1 cache.
    constexpr int together = sizeof(R) == 4 ? 4 : 2;
    for (int i = 0; i < side * side; ++i) {
      const int sweep = first_sweep + i / (side * together) * together + i % together;
      const int position = first_sum + i / together % side - sweep;
      if (position >= 0 && sweep < job.sweeps_at(position))
        with_simd(cpu.simd, [&](auto isa) { chase_at(isa, job, all.data(), position, sweep); });
    }
  };
  // Fewer positions make too short a wavefront to share.
  const executor team = positions > 6 * side ? cpu : executor{cpu.simd};
  for (int wave = 0; wave < 2 * job.sweeps_at(0) / side; ++wave) {
    const int latest = wave / 2;
    int count = 0;
    while (count <= latest &&
           (wave - 2 * (latest - count) - 1) * side < positions - (latest - count) * side / band_width)
      ++count;
    team.for_each(count, {}, [&](index_t task, int /*worker*/) {
      const int group = latest - static_cast<int>(task);
      run_rectangle(group * side, (wave - group) * side);
    });
  }
}

}  // namespace paraxis::detail::cpu
