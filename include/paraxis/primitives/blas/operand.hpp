#pragma once

#include <type_traits>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/number.hpp"

namespace paraxis::detail {

/// A gemm operand, optionally conjugated.
template <class S>
struct operand {
  matrix_ref<const S> values;
  bool is_conjugated = false;

  constexpr S operator()(index_t row, index_t col) const {
    return conjugate_if(is_conjugated, values(row, col));
  }

  [[nodiscard]] constexpr operand transposed() const { return {values.transposed(), is_conjugated}; }
};

template <class S>
constexpr operand<std::remove_const_t<S>> as_is(const matrix_ref<S>& matrix) {
  return {matrix.read_only()};
}

template <class S>
constexpr operand<std::remove_const_t<S>> adjoint(const matrix_ref<S>& matrix) {
  return {matrix.read_only().transposed(), true};
}

/// The last step of a product: out = alpha A B, or out += alpha A B.
struct epilogue {
  double alpha = 1;
  bool accumulates = false;

  template <class S>
  constexpr void store(S& out, S product) const {
    product = product * static_cast<real_of<S>>(alpha);
    out = accumulates ? out + product : product;
  }
};

inline constexpr epilogue assigning{1, false};
inline constexpr epilogue adding{1, true};
inline constexpr epilogue subtracting{-1, true};

/// How many products a batched gemm has, and the elements from one of its matrices to the next.
struct gemm_strides {
  index_t a;
  index_t b;
  index_t out;
  index_t count;
};

/// out = alpha A x, or out += alpha A x.
template <class S>
struct gemv_job {
  operand<S> a;
  operand<S> x;
  matrix_ref<S> out;
  epilogue how = assigning;
};

}  // namespace paraxis::detail
