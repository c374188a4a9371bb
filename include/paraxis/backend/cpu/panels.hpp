#pragma once

#include <vector>

#include "paraxis/core/index.hpp"
#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail::cpu {

inline constexpr index_t cache_line = 64;

/// A packed block of a table, as in BLIS: its columns are cut into panels one cache line wide.
template <class P>
struct panels {
  static constexpr index_t width = cache_line / sizeof(P);

  P* data = nullptr;
  index_t row_stride = 0;
  index_t panel_stride = 0;

  /// Each panel is contiguous, for the gemm micro-kernel. A spare row avoids cache-set conflicts between
  /// panels.
  static panels stacked(P* data, index_t rows) { return {data, width, (rows + 1) * width}; }
  static index_t stacked_size(index_t rows, index_t cols) { return (rows + 1) * round_up(cols, width); }

  /// A plain row-major matrix whose rows are padded to whole panels.
  static panels by_rows(P* data, index_t row_stride) { return {data, row_stride, width}; }

  [[nodiscard]] P* column(index_t col) const { return data + col / width * panel_stride + col % width; }
};

/// The cache lines of the table's next block, which the micro-kernel prefetches one by one while it computes.
struct prefetch_list {
  const char* base = nullptr;
  const index_t* next = nullptr;
  const index_t* end = nullptr;
};

/// Appends the byte offsets of a block's cache lines, measured from `base`.
template <class T>
void list_cache_lines(matrix_ref<const T> block, const void* base, std::vector<index_t>& offsets) {
  if (!block.is_row_major()) block = block.transposed();
  if (block.col_stride != 1) return;
  if (block.row_stride == block.cols) block = {block.data, 1, block.rows * block.cols, 0, 1};
  constexpr auto size = static_cast<index_t>(sizeof(T));
  for (index_t row = 0; row < block.rows; ++row) {
    const index_t start = (&block(row, 0) - static_cast<const T*>(base)) * size;
    for (index_t byte = 0; byte < block.cols * size; byte += cache_line) offsets.push_back(start + byte);
    offsets.push_back(start + block.cols * size - 1);
  }
}

/// Level-1 BLAS on vectors of doubles whose length is a multiple of `padding`.
struct vector_kernels {
  static constexpr index_t padding = panels<double>::width;

  double (*dot)(const double* x, const double* y, index_t length);
  void (*axpy)(double scale, const double* x, double* y, index_t length);
  void (*rotate)(double cosine, double sine, double* x, double* y, index_t length);
};

}  // namespace paraxis::detail::cpu
