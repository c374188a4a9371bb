#pragma once

#include <algorithm>

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/core/partition.hpp"

namespace paraxis::detail::cuda {

/// Zeroes a square matrix below its diagonal, or all of it.
inline void clear_square(const session& gpu, matrix_ref<double> square, bool keeps_upper) {
  for_each_entry(gpu, square.cols, square.rows, [=] __device__(index_t col, index_t row) {
    if (row > col || !keeps_upper) square(row, col) = 0;
  });
}

/// Factors the triangle so far on top of the next rows, so that only a block of the table is ever stored.
template <class T>
void kernels::qr_triangle(const mapped_table<T>& table, const matrix_ref<double>& out,
                          const stage& stage) const {
  const session& gpu = *session_;
  const index_t size = table.cols();
  const double block_bytes = gpu.affordable(static_cast<double>(gpu.limits().memory_bytes) / 200);
  const index_t most_rows = std::max(2 * size, static_cast<index_t>(block_bytes / bytes_of<double>(1, size)));
  const auto blocks = partition::into(table.rows(), ceil_div(table.rows(), most_rows), 1);
  const buffer<double> stack = allocate<double>(size + blocks.piece, size, column_major);
  const matrix_ref<double> triangle = stack.ref().middle_rows(0, size);

  clear_square(gpu, triangle, false);
  for (index_t block = 0; block < blocks.count(); ++block) {
    stage.report(block, blocks.count());
    // The pass that found the means has already checked the values.
    static_cast<void>(write_table(table.middle_rows(blocks.first(block), blocks.size(block)),
                                  stack.ref().middle_rows(size, blocks.size(block)), {}));
    factor_qr(gpu, stack.ref().middle_rows(0, size + blocks.size(block)));
    clear_square(gpu, triangle, true);
  }
  copy(triangle.read_only(), out);
  stage.report(1.0);
}

}  // namespace paraxis::detail::cuda
