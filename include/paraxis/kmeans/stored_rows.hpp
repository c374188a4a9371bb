#pragma once

#include "paraxis/core/sparse_ref.hpp"
#include "paraxis/core/widening_ref.hpp"

namespace paraxis::detail {

/// Dense rows, or the shape of sparse ones.
template <class T>
struct stored_rows : widening_ref<T> {
  const sparse_ref<T>* sparse = nullptr;  ///< As `sparse_rows` leaves them, but in any memory.

  stored_rows(const widening_ref<T>& dense) : widening_ref<T>(dense) {}

  explicit stored_rows(const sparse_ref<T>& x) : widening_ref<T>(shape_of(x)), sparse(&x) {}

  static matrix_ref<const T> shape_of(const sparse_ref<T>& x) {
    return {nullptr, x.rows, x.cols, 0, 0, x.on_device};
  }
};

}  // namespace paraxis::detail
