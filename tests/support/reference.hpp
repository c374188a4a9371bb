#pragma once

#include "support/matrices.hpp"

// What the library is compared with: plain loops in long double, rounded once at the end.
// Empty weights count every row once, and rows of weight 0 are never read.
namespace paraxis::test {

matrix product(const matrix& a, const matrix& b);

/// a' b.
matrix cross_product(const matrix& a, const matrix& b);

/// The lengths of a's columns times those of b's. This bounds |a|' |b|, and so the rounding in a' b.
matrix length_products(const matrix& a, const matrix& b);

/// A table's moments, from its rows' deviations from the mean.
class reference_moments {
 public:
  explicit reference_moments(const matrix& x, const vector& weights = {}, double ddof = 1);

  /// Any table, less this one's mean.
  [[nodiscard]] Eigen::MatrixX<long double> centre(const matrix& x) const;
  [[nodiscard]] matrix covariance() const;
  [[nodiscard]] matrix correlation() const;

  double weight = 0;
  vector sum;
  vector mean;
  vector minimum;
  vector maximum;
  vector variance;
  vector deviation;
  Eigen::MatrixX<long double> root;  ///< The centred, weighted rows: root' root is the covariance matrix.

 private:
  // The mean is origin_ + offset_, which holds it to a double's digits of the deviation.
  Eigen::RowVectorX<long double> origin_;
  Eigen::RowVectorX<long double> offset_;
};

}  // namespace paraxis::test
