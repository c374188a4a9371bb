#pragma once

#include <algorithm>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/primitives/reductions/cuda/chunks.cuh"
#include "paraxis/primitives/reductions/kernels.hpp"

namespace paraxis::detail::cuda {

/// Writes a resident table with its maps applied. Sets `*non_finite`, if given, where a result is not finite.
template <class T, class U>
void write_resident(const session& gpu, mapped_table<T> table, matrix_ref<U> out, int* non_finite) {
  if (!out.is_row_major()) {
    table = table.transposed();
    out = out.transposed();
  }
  // A transposition goes down narrow bands, so that neighbouring warps share the cache lines that they read.
  const index_t band = table.values.is_row_major() ? out.cols : std::min<index_t>(out.cols, warp_size);
  for_each_entry(gpu, ceil_div(out.cols, band) * out.rows, band, [=] __device__(index_t line, index_t place) {
    const index_t row = line % out.rows;
    const index_t col = line / out.rows * band + place;
    if (col >= out.cols) return;
    const auto value = static_cast<U>(table(row, col));
    out(row, col) = value;
    if (non_finite != nullptr && !isfinite(value)) *non_finite = 1;
  });
}

template <class T, class U>
bool write_table(const executor& k, const mapped_table<T>& table, const matrix_ref<U>& out,
                 const stage& stage) {
  const buffer<int> non_finite = k.gpu().write(0);
  map_chunks(k.gpu(), table, out, chunk_rows(k.gpu(), table.values), stage,
             [&](const mapped_table<T>& chunk, const matrix_ref<U>& target) {
               write_resident(k.gpu(), chunk, target, non_finite.data());
             });
  return k.gpu().read(non_finite).front() == 0;
}

}  // namespace paraxis::detail::cuda
