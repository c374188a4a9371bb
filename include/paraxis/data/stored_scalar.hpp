#pragma once

#include <concepts>
#include <type_traits>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/narrow_scalar.hpp"

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): they are Eigen's and CUDA's.
namespace Eigen {
struct half;
struct bfloat16;
}  // namespace Eigen
struct __half;
struct __nv_bfloat16;
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

// Users' 16-bit types, as the compiled code knows them.
namespace paraxis::detail {

template <class S, class... Others>
concept one_of = (std::same_as<S, Others> || ...);

template <class S>
using stored_scalar =
    std::conditional_t<one_of<S, Eigen::half, __half>, float16,
                       std::conditional_t<one_of<S, Eigen::bfloat16, __nv_bfloat16>, bfloat16, S>>;

/// The same entries, as `stored_scalar`s.
template <class S>
auto as_stored(const matrix_ref<S>& x) {
  using stored = stored_scalar<std::remove_const_t<S>>;
  using element = std::conditional_t<std::is_const_v<S>, const stored, stored>;
  return matrix_ref<element>{
      reinterpret_cast<element*>(x.data), x.rows, x.cols, x.row_stride, x.col_stride, x.on_device};
}

}  // namespace paraxis::detail
