#pragma once

#include <functional>

#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail {

/// A user's operator, as it enters the library. Its blocks are packed and column-major.
template <class T>
struct operator_ref {
  using product = std::function<void(const matrix_ref<const T>& x, const matrix_ref<T>& out)>;

  index_t rows = 0;
  index_t cols = 0;
  bool on_device = false;  ///< Where the blocks must lie.
  product apply;
  product adjoint;  ///< May be empty.
};

}  // namespace paraxis::detail
