#include "support/exact.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "paraxis/core/error.hpp"

namespace paraxis::test {
namespace {

using detail::concat;
using number = exact::number;

verdict same_shape(const exact& a, const exact& b) {
  if (a.rows() == b.rows() && a.cols() == b.cols()) return {};
  return {concat("a shape of ", shape{a.rows(), a.cols()}, ", not ", shape{b.rows(), b.cols()})};
}

verdict within(const char* what, long double error, long double tolerance) {
  if (error <= tolerance) return {};
  return {concat(what, " of ", error, ", above ", tolerance)};
}

exact column_of(const exact& a, index_t col) {
  return a.block(0, col, {a.rows(), 1});
}

/// Says whether the two columns needed it.
bool make_orthogonal(exact& a, exact& v, index_t i, index_t j) {
  const long double first = column_of(a, i).norm();
  const long double second = column_of(a, j).norm();
  const number product = (column_of(a, i).adjoint() * column_of(a, j))(0);
  if (std::abs(product) <= 8 * std::numeric_limits<long double>::epsilon() * first * second) return false;
  const long double angle = std::atan(2 * std::abs(product) / (first * first - second * second)) / 2;
  const number sine = std::sin(angle) * product / std::abs(product);
  for (exact* turned : {&a, &v}) {
    for (index_t row = 0; row < turned->rows(); ++row) {
      const number x = (*turned)(row, i);
      const number y = (*turned)(row, j);
      (*turned)(row, i) = std::cos(angle) * x + std::conj(sine) * y;
      (*turned)(row, j) = std::cos(angle) * y - sine * x;
    }
  }
  return true;
}

}  // namespace

exact exact::identity(index_t size) {
  exact result({size, size});
  for (index_t i = 0; i < size; ++i) result(i, i) = 1;
  return result;
}

exact exact::by_rows(const std::vector<std::vector<number>>& rows) {
  exact result(shape{std::ssize(rows), std::ssize(rows.front())});
  for (index_t i = 0; i < std::ssize(result.values_); ++i)
    result.values_[i] = rows[i % result.rows()].at(i / result.rows());
  return result;
}

exact exact::adjoint() const {
  exact result({cols(), rows()});
  for (index_t col = 0; col < cols(); ++col) {
    for (index_t row = 0; row < rows(); ++row) result(col, row) = std::conj((*this)(row, col));
  }
  return result;
}

exact exact::block(index_t row, index_t col, shape size) const {
  exact result(size);
  for (index_t j = 0; j < size.cols; ++j) {
    for (index_t i = 0; i < size.rows; ++i) result(i, j) = (*this)(row + i, col + j);
  }
  return result;
}

exact exact::as_diagonal() const {
  exact result({rows(), rows()});
  for (index_t i = 0; i < rows(); ++i) result(i, i) = (*this)(i);
  return result;
}

long double exact::largest() const {
  long double result = 0;
  for (const number& value : values_) {
    const long double magnitude = value.imag() == 0 ? std::abs(value.real()) : std::abs(value);
    if (std::isnan(magnitude) || magnitude > result) result = magnitude;
  }
  return result;
}

long double exact::norm() const {
  const long double unit = largest();
  long double squares = 0;
  for (const number& value : values_) squares += unit > 0 ? std::norm(value / unit) : 0;
  return unit * std::sqrt(squares);
}

exact operator*(const exact& a, const exact& b) {
  if (a.cols() != b.rows()) throw std::logic_error("these shapes cannot be multiplied");
  const auto is_real = [](const exact& x) {
    return std::all_of(x.values_.begin(), x.values_.end(), [](number value) { return value.imag() == 0; });
  };
  const bool are_real = is_real(a) && is_real(b);
  // No test in long double is this large, and the others allow errors in proportion to their size.
  if (std::min({a.rows(), a.cols(), b.cols()}) >= 120) {
    if (are_real) return matrix(a.as<double>() * b.as<double>());
    return Eigen::MatrixXcd(a.as<std::complex<double>>() * b.as<std::complex<double>>());
  }
  const exact rows = a.adjoint();
  exact result({a.rows(), b.cols()});
  for (index_t at = 0; at < std::ssize(result.values_); ++at) {
    const number* x = rows.values_.data() + at % a.rows() * a.cols();
    const number* y = b.values_.data() + at / a.rows() * a.cols();
    long double real = 0;
    long double imaginary = 0;
    for (index_t i = 0; i < a.cols(); ++i) real += x[i].real() * y[i].real();
    for (index_t i = 0; !are_real && i < a.cols(); ++i) {
      real += x[i].imag() * y[i].imag();
      imaginary += x[i].real() * y[i].imag() - x[i].imag() * y[i].real();
    }
    result.values_[at] = {real, imaginary};
  }
  return result;
}

exact operator*(exact a, long double factor) {
  for (number& value : a.values_) value *= factor;
  return a;
}

exact operator+(exact a, const exact& b) {
  if (const verdict shapes = same_shape(a, b); !shapes) throw std::logic_error(shapes.fault);
  for (index_t i = 0; i < std::ssize(a.values_); ++i) a.values_[i] += b.values_[i];
  return a;
}

verdict close(const exact& actual, const exact& expected, long double tolerance) {
  if (verdict shapes = same_shape(actual, expected); !shapes) return shapes;
  const long double size = expected.norm();
  return within("a relative error", (actual - expected).norm() / (size > 0 ? size : 1),
                size > 0 ? tolerance : 0);
}

verdict each_close(const exact& actual, const exact& expected, long double tolerance) {
  verdict outcome = same_shape(actual, expected);
  for (index_t i = 0; outcome && i < actual.rows() * actual.cols(); ++i) {
    if (!(std::abs(actual(i) - expected(i)) <= tolerance * std::abs(expected(i))))
      outcome.fault = concat("entry ", i, " is ", actual(i), ", off by ", actual(i) - expected(i));
  }
  return outcome;
}

verdict orthonormal(const exact& q, long double tolerance) {
  return within("a loss of orthogonality", (q.adjoint() * q - exact::identity(q.cols())).largest(),
                tolerance);
}

verdict descending(const exact& column) {
  for (index_t i = 1; i < column.rows(); ++i) {
    if (!(column(i).real() <= column(i - 1).real())) return {concat("a rise at entry ", i)};
  }
  return {};
}

verdict follows_sign_rule(const exact& vectors) {
  for (index_t col = 0; col < vectors.cols(); ++col) {
    const long double contender = column_of(vectors, col).largest() * (1 - 1e-5L);
    bool is_met = false;
    for (index_t row = 0; row < vectors.rows(); ++row)
      is_met |= vectors(row, col).real() >= contender && std::abs(vectors(row, col).imag()) < 1e-6;
    if (!is_met) return {concat("the wrong sign in column ", col)};
  }
  return {};
}

verdict factorizes(const exact& a, const exact& u, const exact& middle, const exact& v,
                   long double tolerance) {
  verdict outcome = close(u.left(middle.rows()) * middle * v.left(middle.cols()).adjoint(), a, tolerance);
  if (outcome) outcome = orthonormal(u, tolerance);
  return outcome ? orthonormal(v, tolerance) : outcome;
}

exact_svd reference_svd(exact a) {
  exact v = exact::identity(a.cols());
  for (bool rotated = true; rotated;) {
    rotated = false;
    for (index_t i = 0; i < a.cols(); ++i) {
      for (index_t j = i + 1; j < a.cols(); ++j) rotated |= make_orthogonal(a, v, i, j);
    }
  }
  std::vector<index_t> order(a.cols());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](index_t i, index_t j) { return column_of(a, i).norm() > column_of(a, j).norm(); });
  exact_svd result{a, exact(shape{a.cols(), 1}), v};
  for (index_t col = 0; col < a.cols(); ++col) {
    result.values(col) = column_of(a, order[col]).norm();
    for (index_t row = 0; row < a.rows(); ++row)
      result.u(row, col) = a(row, order[col]) / result.values(col).real();
    for (index_t row = 0; row < v.rows(); ++row) result.v(row, col) = v(row, order[col]);
  }
  return result;
}

}  // namespace paraxis::test
