#include "support/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "support/reference.hpp"

namespace paraxis::test {
namespace {

/// Gram and Schmidt's method, twice over, which leaves nothing but rounding.
matrix orthonormalized(const matrix& x) {
  Eigen::MatrixX<long double> q = x.cast<long double>();
  for (index_t col = 0; col < q.cols(); ++col) {
    for (index_t step = 0; step < 2 * col; ++step) {
      q.col(col) -= q.col(step % col).dot(q.col(col)) * q.col(step % col);
    }
    q.col(col).normalize();
  }
  return q.cast<double>();
}

matrix from_factors(const matrix& left, const vector& values, index_t cols, std::uint64_t seed) {
  return product(left * values.asDiagonal(), transposed(orthonormal_columns({cols, values.size()}, ~seed)));
}

}  // namespace

template <class T>
matrix rounded(const matrix& x) {
  return x.cast<T>().eval().template cast<double>();
}

matrix affine(const matrix& x, double factor, double offset) {
  return x.array() * factor + offset;
}

matrix transposed(const matrix& x) {
  return x.transpose();
}

matrix filled(shape size, double value) {
  return matrix::Constant(size.rows, size.cols, value);
}

matrix random_matrix(shape size, std::uint64_t seed) {
  // The standard fixes this engine's bits, but not what its distributions make of them.
  std::mt19937_64 engine(seed);
  matrix x(size.rows, size.cols);
  std::generate_n(x.data(), x.size(), [&] { return static_cast<double>(engine() >> 11U) * 0x1p-52 - 1; });
  return x;
}

matrix whole_numbers(shape size, int low, int high, std::uint64_t seed) {
  const double half_range = (high - low + 1) / 2.0;
  return affine(random_matrix(size, seed), half_range, half_range + low).array().floor();
}

vector random_weights(index_t rows, std::uint64_t seed) {
  vector weights = rounded<float>(affine(random_matrix({rows, 1}, ~seed), 1, 1.25));
  for (index_t row = 2; row < rows; row += 7) weights[row] = 0;
  return weights;
}

template <class T>
matrix ordinary_table(shape size, std::uint64_t seed) {
  matrix x = random_matrix(size, seed);
  for (index_t col = 1; col < size.cols; ++col) x.col(col) += 0.4 * x.col(col - 1);
  for (index_t col = 0; col < size.cols; ++col) {
    x.col(col) = affine(x.col(col), 1 + 0.3 * (col % 5), 2.5 * (col % 7) - 6);
  }
  return rounded<T>(x);
}

matrix orthonormal_columns(shape size, std::uint64_t seed) {
  return orthonormalized(random_matrix(size, seed));
}

vector falling(index_t count, double condition) {
  vector values = vector::Ones(count);
  for (index_t i = 1; i < count; ++i) values[i] = std::pow(condition, -static_cast<double>(i) / (count - 1));
  return values;
}

matrix with_singular_values(shape size, const vector& values, std::uint64_t seed) {
  return from_factors(orthonormal_columns({size.rows, values.size()}, seed), values, size.cols, seed);
}

matrix with_deviations(shape size, const vector& deviations, std::uint64_t seed) {
  matrix left = random_matrix({size.rows, deviations.size() + 1}, seed);
  left.col(0).setOnes();  // Columns orthogonal to this one have a mean of 0.
  return from_factors(orthonormalized(left).rightCols(deviations.size()),
                      deviations * std::sqrt(size.rows - 1), size.cols, seed);
}

matrix repeat_rows(const matrix& x, const vector& counts) {
  matrix repeated(static_cast<index_t>(counts.sum()), x.cols());
  index_t next = 0;
  for (index_t row = 0; row < x.rows(); ++row) {
    for (int copy = 0; copy < counts[row]; ++copy) repeated.row(next++) = x.row(row);
  }
  return repeated;
}

matrix with_skipped_rows(matrix x, const vector& weights, double value) {
  for (index_t row = 0; row < weights.size(); ++row) {
    if (weights[row] == 0) x.row(row).setConstant(value);
  }
  return x;
}

template matrix rounded<float>(const matrix&);
template matrix rounded<double>(const matrix&);
template matrix ordinary_table<float>(shape, std::uint64_t);
template matrix ordinary_table<double>(shape, std::uint64_t);

}  // namespace paraxis::test
