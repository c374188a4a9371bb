#pragma once

#include <algorithm>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/segments.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/primitives/reductions/cpu/panel_io.hpp"
#include "paraxis/primitives/rotations/reflector.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/rotations/cpu/householder.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

inline constexpr index_t qr_block_rows = 256;

inline index_t qr_scratch_size(index_t cols) {
  return (qr_block_rows + panels<double>::width + 1) * round_up(cols, panels<double>::width);
}

/// Folds a table's rows into a column-major `triangle`, a block at a time.
template <class T>
void absorb_table(simd_level simd, const mapped_table<T>& table, const matrix_ref<double>& triangle,
                  double* scratch) {
  constexpr index_t stride = qr_block_rows + panels<double>::width;
  double* taus = scratch + stride * table.cols();
  const partition blocks{table.rows(), qr_block_rows};
  for (index_t block = 0; block < blocks.count(); ++block) {
    const index_t height = blocks.size(block);
    const matrix_ref<double> rows{scratch, round_up(height, panels<double>::width), table.cols(), 1, stride};
    load_panels(simd, table.middle_rows(blocks.first(block), height).transposed(),
                panels<double>::by_rows(scratch, stride));
    for (index_t col = 0; col < rows.cols; ++col) std::fill_n(&rows(height, col), rows.rows - height, 0.0);
    with_simd(simd, [&](auto isa) { absorb_rows(isa, triangle, rows, taus); });
  }
}

/// TSQR: an R for each segment of rows, then a fixed binary reduction tree.
template <class T>
void tsqr(const executor& cpu, const mapped_table<T>& table, const matrix_ref<double>& out,
          const stage& stage) {
  const index_t size = table.cols();
  // A merge costs as much as `size` rows, so a segment should have several times that many.
  const partition segments = segment_rows(table.rows(), bytes_of<T>(1, size), bytes_of<double>(size, size), 1,
                                          round_up(2 * size, qr_block_rows));
  const buffer<double> triangles = host_buffer<double>(segments.count() * size, size);
  const buffer<double> scratch =
      host_buffer<double>(cpu.workers_for(segments.count()), qr_scratch_size(size));
  const auto triangle = [&](index_t segment) {
    return triangles.ref().middle_rows(segment * size, size).transposed();
  };

  cpu.for_each(segments.count(), stage, [&](index_t segment, int worker) {
    std::fill_n(triangle(segment).data, size * size, 0.0);
    absorb_table(cpu.simd, table.middle_rows(segments.first(segment), segments.size(segment)),
                 triangle(segment), &scratch.ref()(worker, 0));
  });
  for (index_t gap = 1; gap < segments.count(); gap *= 2) {
    cpu.for_each(ceil_div(segments.count() - gap, 2 * gap), {}, [&](index_t pair, int worker) {
      const index_t kept = 2 * gap * pair;
      absorb_table(cpu.simd, unmapped(triangle(kept + gap).read_only()), triangle(kept),
                   &scratch.ref()(worker, 0));
    });
  }
  cpu.copy(triangle(0).read_only(), out);
}

}  // namespace paraxis::detail::cpu
