#pragma once

#include <cstddef>

#include "paraxis/core/number.hpp"

namespace paraxis {

/// A small matrix that lives in registers, by rows: `{{{1, 2}, {3, 4}}}`.
template <class T, int Rows, int Cols = Rows>
struct fixed_matrix {
  T entries[Rows][Cols];

  /// An entry, counting from 0. The indices are not checked.
  PARAXIS_HOST_DEVICE constexpr T& operator()(int row, int col) { return entries[row][col]; }
  PARAXIS_HOST_DEVICE constexpr const T& operator()(int row, int col) const { return entries[row][col]; }

  /// A copy as any matrix of this size that has `(row, col)`, such as an `Eigen::Matrix3f`.
  template <class Matrix>
  [[nodiscard]] PARAXIS_HOST_DEVICE Matrix as() const;
};

namespace detail {

/// Calls `body(i)` for i from 0, unrolled so that arrays can stay in registers.
template <int Count, class Body>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void unrolled(Body body) {
#if defined(__CUDA_ARCH__) || defined(__clang__)
#pragma unroll
#elif !defined(__NVCC__)
#pragma GCC unroll 8
#endif
  for (int i = 0; i < Count; ++i) body(i);
}

template <int Rows, int Cols, class Body>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE void unrolled(Body body) {
  unrolled<Rows>([&](int row) PARAXIS_INLINE_LAMBDA {
    unrolled<Cols>([&](int col) PARAXIS_INLINE_LAMBDA { body(row, col); });
  });
}

template <class T, int Rows, int Cols, class Entry>
PARAXIS_ALWAYS_INLINE PARAXIS_HOST_DEVICE fixed_matrix<T, Rows, Cols> fixed_from(Entry entry) {
  fixed_matrix<T, Rows, Cols> result;
  unrolled<Rows, Cols>([&](int row, int col) { result(row, col) = entry(row, col); });
  return result;
}

template <class T, int Rows, int Cols>
PARAXIS_HOST_DEVICE const fixed_matrix<T, Rows, Cols>& to_fixed(const fixed_matrix<T, Rows, Cols>& a) {
  return a;
}

template <class T, std::size_t Rows, std::size_t Cols>
PARAXIS_HOST_DEVICE auto to_fixed(const T (&a)[Rows][Cols]) {
  return fixed_from<T, Rows, Cols>([&](int row, int col) { return a[row][col]; });
}

template <class Matrix, class T = typename Matrix::Scalar>
PARAXIS_HOST_DEVICE auto to_fixed(const Matrix& a) {
  static_assert(Matrix::RowsAtCompileTime > 0 && Matrix::ColsAtCompileTime > 0,
                "paraxis: this matrix's size is not fixed; use eigh or svd for it");
  const auto& plain = a.eval();
  return fixed_from<T, Matrix::RowsAtCompileTime, Matrix::ColsAtCompileTime>(
      [&](int row, int col) { return plain(row, col); });
}

}  // namespace detail

template <class T, int Rows, int Cols>
template <class Matrix>
PARAXIS_HOST_DEVICE Matrix fixed_matrix<T, Rows, Cols>::as() const {
  if constexpr (requires { Matrix::RowsAtCompileTime; }) {
    static_assert(Matrix::RowsAtCompileTime == Rows && Matrix::ColsAtCompileTime == Cols,
                  "paraxis: as() needs a matrix of the same fixed size");
  }
  Matrix copy;
  detail::unrolled<Rows, Cols>([&](int row, int col) { copy(row, col) = entries[row][col]; });
  return copy;
}

}  // namespace paraxis
