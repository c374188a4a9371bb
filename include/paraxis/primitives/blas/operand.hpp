#pragma once

#include <type_traits>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/number.hpp"

namespace paraxis::detail {

/// A factor of a product.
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

/// The real (0) or imaginary (1) parts of a complex matrix, in place.
template <class T>
auto one_part(const matrix_ref<T>& matrix, int part) {
  using R = real_of<std::remove_const_t<T>>;
  using element = std::conditional_t<std::is_const_v<T>, const R, R>;
  return matrix_ref<element>{reinterpret_cast<element*>(matrix.data) + part,
                             matrix.rows,
                             matrix.cols,
                             2 * matrix.row_stride,
                             2 * matrix.col_stride,
                             matrix.on_device};
}

/// A complex matrix with contiguous columns, as a real one of twice the height.
template <class T>
auto interleaved_parts(const matrix_ref<T>& matrix) {
  auto parts = one_part(matrix, 0);
  parts.rows *= 2;
  parts.row_stride = 1;
  return parts;
}

/// How a product meets its output: out = scale * product, plus the old out if it `adds`.
struct blend {
  double scale = 1;
  bool adds = false;

  template <class S>
  constexpr void store(S& out, S product) const {
    product = product * static_cast<real_of<S>>(scale);
    out = adds ? out + product : product;
  }
};

inline constexpr blend assigning{1, false};
inline constexpr blend adding{1, true};
inline constexpr blend subtracting{-1, true};

/// `out` meets A x as `how` says.
template <class S>
struct vector_product {
  operand<S> a;
  operand<S> x;
  matrix_ref<S> out;
  blend how = assigning;
};

}  // namespace paraxis::detail
