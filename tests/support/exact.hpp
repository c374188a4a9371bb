#pragma once

#include <Eigen/Core>
#include <complex>
#include <vector>

#include "paraxis/core/number.hpp"
#include "support/compare.hpp"
#include "support/matrices.hpp"

namespace paraxis::test {

/// A matrix of any scalar type, held in complex long double, with naive arithmetic.
class exact {
 public:
  using number = std::complex<long double>;

  explicit exact(shape size) : size_(size), values_(size.rows * size.cols) {}

  template <class Derived>
  exact(const Eigen::DenseBase<Derived>& x) : exact(shape{x.rows(), x.cols()}) {
    for (index_t col = 0; col < cols(); ++col) {
      for (index_t row = 0; row < rows(); ++row)
        (*this)(row, col) = {std::real(x(row, col)), std::imag(x(row, col))};
    }
  }

  static exact identity(index_t size);
  static exact by_rows(const std::vector<std::vector<number>>& rows);

  [[nodiscard]] index_t rows() const { return size_.rows; }
  [[nodiscard]] index_t cols() const { return size_.cols; }
  number& operator()(index_t row, index_t col = 0) { return values_.at(row + col * rows()); }
  const number& operator()(index_t row, index_t col = 0) const { return values_.at(row + col * rows()); }

  [[nodiscard]] exact adjoint() const;
  [[nodiscard]] exact block(index_t row, index_t col, shape size) const;
  [[nodiscard]] exact left(index_t count) const { return block(0, 0, {rows(), count}); }
  /// A square matrix with this column on its diagonal.
  [[nodiscard]] exact as_diagonal() const;
  /// Frobenius's, whose squares need not be in range.
  [[nodiscard]] long double norm() const;
  /// The largest magnitude, or NaN if there is one.
  [[nodiscard]] long double largest() const;

  /// A real `T` drops the imaginary parts.
  template <class T>
  [[nodiscard]] Eigen::MatrixX<T> as() const {
    Eigen::MatrixX<T> result(rows(), cols());
    for (index_t i = 0; i < result.size(); ++i) {
      detail::write_to(result.data()[i], detail::complex_number(values_[i].real(), values_[i].imag()));
    }
    return result;
  }

  friend exact operator*(const exact& a, const exact& b);
  friend exact operator*(exact a, long double factor);
  friend exact operator+(exact a, const exact& b);
  friend exact operator-(const exact& a, const exact& b) { return a + b * -1; }

 private:
  shape size_;
  std::vector<number> values_;
};

/// |actual - expected| <= tolerance |expected| in the Frobenius norm, and the shapes agree.
verdict close(const exact& actual, const exact& expected, long double tolerance);
/// The same for each entry by itself.
verdict each_close(const exact& actual, const exact& expected, long double tolerance);
verdict orthonormal(const exact& q, long double tolerance);
verdict descending(const exact& column);
/// Each column has an entry that is real and positive, and the largest in magnitude within rounding.
verdict follows_sign_rule(const exact& vectors);

/// What the manual promises of a residual, and of orthogonality.
template <class T>
long double promised_error(shape size) {
  const auto side = static_cast<long double>(std::max(size.rows, size.cols));
  const bool is_single = std::same_as<detail::real_of<T>, float>;
  return detail::epsilon_of<T> * (is_single ? std::min(10 * side, 30 * std::sqrt(side)) : 10 * side);
}

/// A = U M V', with orthonormal U and V. Columns beyond M's are checked only for that.
verdict factorizes(const exact& a, const exact& u, const exact& middle, const exact& v,
                   long double tolerance);

struct exact_svd {
  exact u;
  exact values;
  exact v;
};

/// Plain one-sided Jacobi, for a tall matrix of full rank. It keeps small values if only the columns are
/// graded.
exact_svd reference_svd(exact a);

}  // namespace paraxis::test
