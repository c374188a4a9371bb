#pragma once

#include <algorithm>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail::cpu {

template <class T>
void copy_block(const matrix_ref<const T>& from, const matrix_ref<T>& to) {
  if (from.col_stride != 1 || to.col_stride != 1) {
    for (index_t row = 0; row < to.rows; ++row) {
      for (index_t col = 0; col < to.cols; ++col) to(row, col) = from(row, col);
    }
  } else if (from.row_stride == from.cols && to.row_stride == to.cols) {
    std::copy_n(from.data, from.rows * from.cols, to.data);
  } else {
    for (index_t row = 0; row < to.rows; ++row) std::copy_n(&from(row, 0), to.cols, &to(row, 0));
  }
}

template <class T>
void executor::copy(matrix_ref<const T> from, matrix_ref<T> to) const {
  if (to.empty()) return;
  if (!to.is_row_major()) {
    from = from.transposed();
    to = to.transposed();
  }
  constexpr index_t block_size = index_t{1} << 16;
  const partition tiles{to.cols, std::min(to.cols, from.is_row_major() ? block_size : 256)};
  const partition blocks{to.rows, block_size / tiles.piece};
  for_each(blocks.count() * tiles.count(), {}, [&](index_t task, int /*worker*/) {
    const index_t block = task / tiles.count();
    const index_t tile = task % tiles.count();
    copy_block(from.block(blocks.first(block), tiles.first(tile), blocks.size(block), tiles.size(tile)),
               to.block(blocks.first(block), tiles.first(tile), blocks.size(block), tiles.size(tile)));
  });
}

}  // namespace paraxis::detail::cpu
