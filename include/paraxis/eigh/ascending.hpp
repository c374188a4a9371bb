#pragma once

#include "paraxis/backend/common/executor.hpp"

// Turns eigenpairs to the ascending order of LAPACK and NumPy, in place.
namespace paraxis::detail {

/// The grid is the left halves of matrices that stand side by side, and have `width` columns each.
template <class R>
struct swap_with_mirror {
  matrix_ref<R> all;
  index_t width;

  PARAXIS_HOST_DEVICE void operator()(index_t row, index_t pair) const {
    const index_t first = pair / (width / 2) * width;
    const index_t col = pair % (width / 2);
    R& left = all(row, first + col);
    R& right = all(row, first + width - 1 - col);
    const R held = left;
    left = right;
    right = held;
  }
};

/// Reverses the columns of each of `count` resident matrices that stand side by side, stored by columns.
template <class T, any_executor K>
void reverse_columns(const K& k, const matrix_ref<T>& all, index_t count) {
  if constexpr (is_complex<T>) {
    reverse_columns(k, interleaved_parts(all), count);
  } else if (!all.empty()) {
    const index_t width = all.cols / count;
    k.for_entries(all.rows, width / 2 * count, swap_with_mirror<T>{all, width});
  }
}

}  // namespace paraxis::detail
