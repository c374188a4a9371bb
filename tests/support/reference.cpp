#include "support/reference.hpp"

#include <algorithm>
#include <cmath>

namespace paraxis::test {
namespace {

using precise_matrix = Eigen::MatrixX<long double>;

template <class Matrix>
long double dot(const Matrix& a, index_t a_col, const Matrix& b, index_t b_col) {
  const auto* left = a.col(a_col).data();
  const auto* right = b.col(b_col).data();
  long double sum = 0;
  for (index_t row = 0; row < a.rows(); ++row) sum += static_cast<long double>(left[row]) * right[row];
  return sum;
}

template <class Entry>
matrix tabulate(index_t rows, index_t cols, Entry entry) {
  matrix result(rows, cols);
  for (index_t col = 0; col < cols; ++col) {
    for (index_t row = 0; row < rows; ++row) result(row, col) = static_cast<double>(entry(row, col));
  }
  return result;
}

template <class Matrix>
Eigen::VectorX<long double> lengths(const Matrix& x) {
  Eigen::VectorX<long double> result(x.cols());
  for (index_t col = 0; col < x.cols(); ++col) result[col] = std::sqrt(dot(x, col, x, col));
  return result;
}

}  // namespace

matrix product(const matrix& a, const matrix& b) {
  return cross_product(transposed(a), b);
}

matrix cross_product(const matrix& a, const matrix& b) {
  if (a.rows() != b.rows()) return {};
  return tabulate(a.cols(), b.cols(), [&](index_t i, index_t j) { return dot(a, i, b, j); });
}

matrix length_products(const matrix& a, const matrix& b) {
  const auto left = lengths(a);
  const auto right = lengths(b);
  return tabulate(a.cols(), b.cols(), [&](index_t i, index_t j) { return left[i] * right[j]; });
}

reference_moments::reference_moments(const matrix& x, const vector& weights, double ddof)
    : sum(x.cols()),
      minimum(vector::Constant(x.cols(), infinity)),
      maximum(-minimum),
      root(precise_matrix::Zero(x.rows(), x.cols())),
      origin_(x.cols()),
      offset_(x.cols()) {
  const auto sum_over_rows = [&](auto term) {
    long double total = 0;
    for (index_t row = 0; row < x.rows(); ++row) {
      const long double count = weights.size() == 0 ? 1 : weights[row];
      if (count > 0) total += count * term(row, count);
    }
    return total;
  };
  const long double total = sum_over_rows([](index_t /*row*/, long double /*count*/) { return 1; });
  weight = static_cast<double>(total);

  Eigen::VectorX<long double> variances(x.cols());
  for (index_t col = 0; col < x.cols(); ++col) {
    const long double column_sum = sum_over_rows([&](index_t row, long double /*count*/) {
      minimum[col] = std::min(minimum[col], x(row, col));
      maximum[col] = std::max(maximum[col], x(row, col));
      return x(row, col);
    });
    sum[col] = static_cast<double>(column_sum);
    origin_[col] = std::clamp<long double>(column_sum / total, minimum[col], maximum[col]);
    offset_[col] =
        sum_over_rows([&](index_t row, long double /*count*/) { return x(row, col) - origin_[col]; }) / total;
    variances[col] = sum_over_rows([&](index_t row, long double count) {
      const long double centred = x(row, col) - origin_[col] - offset_[col];
      root(row, col) = centred * std::sqrt(count / (total - ddof));
      return centred * centred / (total - ddof);
    });
  }
  mean = (origin_ + offset_).cast<double>();
  variance = variances.cast<double>();
  deviation = variances.cwiseSqrt().cast<double>();
}

precise_matrix reference_moments::centre(const matrix& x) const {
  return (x.cast<long double>().rowwise() - origin_).rowwise() - offset_;
}

matrix reference_moments::covariance() const {
  return tabulate(root.cols(), root.cols(), [&](index_t i, index_t j) { return dot(root, i, root, j); });
}

matrix reference_moments::correlation() const {
  const auto length = lengths(root);
  return tabulate(root.cols(), root.cols(), [&](index_t i, index_t j) {
    return length[i] > 0 && length[j] > 0 ? dot(root, i, root, j) / (length[i] * length[j]) : 0;
  });
}

}  // namespace paraxis::test
