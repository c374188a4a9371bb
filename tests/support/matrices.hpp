#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <limits>
#include <ostream>

#include "paraxis/core/index.hpp"

// Seeded test data. It is held in double whatever the type under test, and rounded to that type where needed.
namespace paraxis::test {

using matrix = Eigen::MatrixXd;
using vector = Eigen::VectorXd;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

struct shape {
  index_t rows;
  index_t cols;
};

inline std::ostream& operator<<(std::ostream& out, const shape& size) {
  return out << size.rows << " x " << size.cols;
}

/// Each entry as the nearest `T`.
template <class T>
matrix rounded(const matrix& x);

/// x * factor + offset.
matrix affine(const matrix& x, double factor, double offset = 0);

matrix transposed(const matrix& x);
matrix filled(shape size, double value);

/// Uniform on [-1, 1).
matrix random_matrix(shape size, std::uint64_t seed = 1);

/// Uniform on low, ..., high.
matrix whole_numbers(shape size, int low, int high, std::uint64_t seed = 1);

/// Uniform on 0, ..., count - 1.
inline Eigen::VectorXi random_labels(index_t rows, int count, std::uint64_t seed = 5) {
  return whole_numbers({rows, 1}, 0, count - 1, seed).cast<int>();
}

/// Between 0.25 and 2.25 and exact in float, but 0 in every seventh row.
vector random_weights(index_t rows, std::uint64_t seed = 1);

/// A well-conditioned table of correlated columns with different means and spreads, exact in `T`.
template <class T>
matrix ordinary_table(shape size, std::uint64_t seed = 1);

matrix orthonormal_columns(shape size, std::uint64_t seed = 1);

/// `count` values that fall from 1 to 1 / condition by equal ratios.
vector falling(index_t count, double condition);

/// A matrix with these singular values, and 0 for any others.
matrix with_singular_values(shape size, const vector& values, std::uint64_t seed = 1);

/// A centred table with these deviations along its principal axes, and 0 along any others.
matrix with_deviations(shape size, const vector& deviations, std::uint64_t seed = 1);

/// Each row, as many times as its count says.
matrix repeat_rows(const matrix& x, const vector& counts);

/// `x`, with `value` throughout each row of weight 0.
matrix with_skipped_rows(matrix x, const vector& weights, double value);

}  // namespace paraxis::test
