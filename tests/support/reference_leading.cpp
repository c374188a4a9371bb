#include "support/reference_leading.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "support/reference.hpp"

namespace paraxis::test {
namespace {

/// Each caller has a `Make` of its own, and so a memory of its own.
template <class Make, class... Keys>
const auto& remembered(Make make, const Keys&... keys) {
  static std::map<std::string, decltype(make())> known;
  const std::string key = (fingerprint(keys) + ...);
  auto found = known.find(key);
  return found != known.end() ? found->second : known.emplace(key, make()).first->second;
}

const matrix& random_axes(shape size, std::uint64_t seed) {
  return remembered([&] { return orthonormal_columns(size, seed); }, static_cast<double>(size.rows),
                    static_cast<double>(size.cols), static_cast<double>(seed));
}

matrix between(const matrix& left, const vector& values, const matrix& right) {
  const matrix scaled = left * values.asDiagonal();
  return scaled * right.transpose();
}

}  // namespace

reference_leading::reference_leading(matrix symmetric)
    : values(
          Eigen::SelfAdjointEigenSolver<matrix>(symmetric, Eigen::EigenvaluesOnly).eigenvalues().reverse()),
      a_(std::move(symmetric)) {}

const reference_leading& reference_leading::of_matrix(const matrix& symmetric) {
  return remembered([&] { return reference_leading(symmetric); }, symmetric);
}

const reference_leading& reference_leading::of_gram(const matrix& a) {
  return remembered([&] { return reference_leading(a.transpose() * a); }, a);
}

const reference_leading& reference_leading::of_pca(const matrix& x, const pca_options& options,
                                                   const vector& weights) {
  const auto make = [&] {
    const reference_moments moments(x, weights, options.ddof);
    matrix z = moments.root.cast<double>();
    for (index_t col = 0; col < x.cols(); ++col) {
      if (options.standardize && moments.deviation[col] > 0) z.col(col) /= moments.deviation[col];
      if (!options.column_weights.empty()) z.col(col) *= std::sqrt(options.column_weights[col]);
    }
    return reference_leading(z.transpose() * z);
  };
  return remembered(make, x, weights, options.column_weights, options.ddof, options.standardize ? 1.0 : 0.0);
}

vector reference_leading::residuals(const numbers& found, const numbers& vectors) const {
  const vector each = found.values;
  const matrix errors = a_ * vectors.values - vectors.values * each.asDiagonal();
  return errors.colwise().norm().transpose().cwiseQuotient(each.cwiseAbs());
}

verdict reference_leading::confirms(const vector& found, const matrix& vectors, double accuracy,
                                    double rounding) const {
  const double norm = values.cwiseAbs().maxCoeff();
  const double own_error = 100 * epsilon<double> * norm;
  const vector expected = values.head(found.size());
  if (const verdict part = near(found, expected, own_error, accuracy); !part)
    return {"values: " + part.fault};
  const vector lengths = (a_ * vectors - vectors * found.asDiagonal()).colwise().norm();
  const matrix limits = affine(expected.cwiseAbs(), accuracy, own_error + rounding * norm);
  if (const verdict part = near(lengths, 0.0, limits); !part) return {"residuals: " + part.fault};
  return has_orthonormal_columns(vectors, 2 * rounding + 1e-13);
}

vector harmonic(index_t size) {
  return vector::LinSpaced(size, 1, static_cast<double>(size)).cwiseInverse();
}

std::vector<named_spectrum> hard_spectra(index_t size) {
  const auto harmonic_but = [&](index_t first, const vector& replacement) {
    vector values = harmonic(size);
    values.segment(first, replacement.size()) = replacement;
    std::sort(values.begin(), values.end(), std::greater());
    return values;
  };
  return {
      {"harmonic", harmonic(size)},
      {"a triple", harmonic_but(1, vector::Constant(3, 0.4))},
      {"more copies than a block has vectors", harmonic_but(0, vector::Constant(19, 2))},
      {"copies across the cut", harmonic_but(10, vector::Constant(40, 0.09))},
      {"a tight cluster", harmonic_but(2, vector::LinSpaced(30, 0.3, 0.3 + 1e-8))},
      {"a loose cluster", harmonic_but(2, vector::LinSpaced(30, 0.3, 0.3 + 1e-4))},
      {"nearly flat", vector::LinSpaced(size, 1.01, 1)},
      {"flat", vector::Ones(size)},
      {"rank 5", harmonic_but(5, vector::Zero(size - 5))},
      {"rank 25", harmonic_but(25, vector::Zero(size - 25))},
      {"one huge value", harmonic_but(0, vector::Constant(1, 1e6))},
  };
}

const matrix& with_eigenvalues(const vector& values) {
  const auto make = [&] {
    const matrix& axes = random_axes({values.size(), values.size()}, 1);
    const matrix a = between(axes, values, axes);
    return matrix((a + a.transpose()) / 2);
  };
  return remembered(make, values);
}

const matrix& with_squared_values(shape size, const vector& squares) {
  const auto make = [&] {
    return between(random_axes({size.rows, squares.size()}, 2), squares.cwiseSqrt(),
                   random_axes({size.cols, squares.size()}, 1));
  };
  return remembered(make, static_cast<double>(size.rows), static_cast<double>(size.cols), squares);
}

const matrix& with_variances(shape size, const vector& variances) {
  const auto make = [&] {
    // Each row and its negative, so that the mean is 0.
    const matrix& half =
        with_squared_values({size.rows / 2, size.cols}, variances * (static_cast<double>(size.rows - 1) / 2));
    matrix x(size.rows, size.cols);
    x << half, -half;
    return x;
  };
  return remembered(make, static_cast<double>(size.rows), static_cast<double>(size.cols), variances);
}

}  // namespace paraxis::test
