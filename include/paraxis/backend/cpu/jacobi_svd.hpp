#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "paraxis/backend/cpu/padded_rows.hpp"
#include "paraxis/core/error.hpp"

namespace paraxis::detail::cpu {

/// Singular values of a square matrix scaled to about 1, in descending order, by one-sided Jacobi rotations.
/// The right singular vectors replace the matrix's rows.
inline std::vector<double> jacobi_svd(const vector_kernels& vectors, const matrix_ref<double>& matrix) {
  constexpr int most_sweeps = 60;
  constexpr double vanished =
      1e-140;  // A column with fewer squares is what rounding left of a dependent one.
  const index_t size = matrix.rows;
  const double tolerance = 2 * std::sqrt(static_cast<double>(size)) * std::numeric_limits<double>::epsilon();
  const padded_rows columns(matrix.transposed().read_only());
  const padded_rows basis = padded_rows::identity(size, size);
  const index_t length = columns.length();
  const auto dot = [&](index_t i, index_t j) { return vectors.dot(columns[i], columns[j], length); };

  std::vector<double> squares(size);
  for (index_t i = 0; i < size; ++i) squares[i] = dot(i, i);
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    bool rotated = false;
    for (index_t i = 0; i < size; ++i) {
      for (index_t j = i + 1; j < size; ++j) {
        if (std::min(squares[i], squares[j]) < vanished) continue;
        const double product = dot(i, j);
        if (std::abs(product) <= tolerance * std::sqrt(squares[i] * squares[j])) continue;
        const double cotangent = (squares[i] - squares[j]) / (2 * product);
        const double tangent =
            1 / (cotangent + std::copysign(std::sqrt(1 + cotangent * cotangent), cotangent));
        const double cosine = 1 / std::sqrt(1 + tangent * tangent);
        vectors.rotate(cosine, cosine * tangent, columns[i], columns[j], length);
        vectors.rotate(cosine, cosine * tangent, basis[i], basis[j], length);
        squares[i] = dot(i, i);
        squares[j] = dot(j, j);
        rotated = true;
      }
    }
    if (rotated) continue;
    for (double& value : squares) value = std::sqrt(value);
    return basis.sort_into(matrix, squares);
  }
  throw not_converged("the singular value decomposition did not converge");
}

}  // namespace paraxis::detail::cpu
