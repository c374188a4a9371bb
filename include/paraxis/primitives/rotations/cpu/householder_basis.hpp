#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/primitives/rotations/cpu/padded_rows.hpp"
#include "paraxis/primitives/rotations/reflector.hpp"

namespace paraxis::detail::cpu {

PARAXIS_INLINE void orthonormal_basis(const executor& cpu, const matrix_ref<double>& matrix) {
  const vector_kernels vectors = vector_kernels_for(cpu.simd);
  const padded_rows columns(matrix.transposed().read_only());
  const index_t length = columns.length();
  std::vector<double> taus(matrix.cols);
  const auto reflect = [&](index_t by, double* target) {
    vectors.axpy(-taus[by] * vectors.dot(columns[by], target, length), columns[by], target, length);
  };

  for (index_t col = 0; col < matrix.cols; ++col) {
    double* v = columns[col];
    for (index_t earlier = 0; earlier < col; ++earlier) reflect(earlier, v);
    const double pivot = v[col];
    std::fill_n(v, col + 1, 0.0);
    const auto h = reflector<double>::of(pivot, vectors.dot(v, v, length));
    for (index_t i = col + 1; i < matrix.rows; ++i) v[i] *= h.scale;
    v[col] = 1;
    taus[col] = h.tau;
  }

  const padded_rows basis = padded_rows::identity(matrix.cols, matrix.rows);
  for (index_t col = 0; col < matrix.cols; ++col) {
    for (index_t by = col; by >= 0; --by) reflect(by, basis[col]);
  }
  copy_block(basis.ref().read_only(), matrix.transposed());
}

}  // namespace paraxis::detail::cpu
