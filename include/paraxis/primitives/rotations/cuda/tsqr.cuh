#pragma once

#include <algorithm>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/core/partition.hpp"
#include "paraxis/primitives/rotations/kernels.hpp"

namespace paraxis::detail::cuda {

/// cuSOLVER's geqrf, in place on a tall, column-major matrix. Returns the taus.
buffer<double> factor_qr(const session& gpu, const matrix_ref<double>& matrix);

/// How many TSQR leaves to run in parallel on a block of this shape.
index_t triangles_for(const session& gpu, index_t rows, index_t cols);

/// `stack` is column-major, and starts with `count` upper triangles. Updates their QR with its other rows.
void absorb_rows(const session& gpu, const matrix_ref<double>& stack, index_t count);

/// Only a block of the table is ever stored.
template <class T>
void tsqr(const executor& k, const mapped_table<T>& table, const matrix_ref<double>& out,
          const stage& stage) {
  const session& gpu = k.gpu();
  const index_t size = table.cols();
  const double block_bytes = gpu.affordable(static_cast<double>(gpu.limits().memory_bytes) / 200);
  const index_t most_rows = std::max(2 * size, static_cast<index_t>(block_bytes / bytes_of<double>(1, size)));
  const auto blocks = partition::into(table.rows(), ceil_div(table.rows(), most_rows), 1);
  index_t count = triangles_for(gpu, blocks.piece, size);
  const index_t top = count * size;
  const buffer<double> stack = k.allocate<double>(top + blocks.piece, size, column_major);
  const matrix_ref<double> all = stack.ref();

  for_each_entry(gpu, size, top, [=] __device__(index_t col, index_t row) { all(row, col) = 0; });
  for (index_t block = 0; block < blocks.count(); ++block) {
    stage.report(block, blocks.count());
    // The pass that found the means has already checked the values.
    static_cast<void>(write_table(k, table.middle_rows(blocks.first(block), blocks.size(block)),
                                  all.middle_rows(top, blocks.size(block)), {}));
    absorb_rows(gpu, all.middle_rows(0, top + blocks.size(block)), count);
  }
  for (; count > 1; count = ceil_div(count, 4))
    absorb_rows(gpu, all.middle_rows(0, count * size), ceil_div(count, 4));
  k.copy(all.middle_rows(0, size).read_only(), out);
  stage.report(1.0);
}

}  // namespace paraxis::detail::cuda
