#pragma once

#include <cmath>
#include <limits>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "paraxis/core/scalar.hpp"
#include "support/matrices.hpp"

// Comparisons of matrices for CHECK, and the rounding errors that they should allow.
namespace paraxis::test {

template <class T>
inline constexpr double epsilon = std::numeric_limits<T>::epsilon();

/// The error in a sum of products, as a share of the sum of their magnitudes. In double, roundings add up
/// like a random walk, after a few in each term. In float only short runs are summed, so the length does not
/// count.
inline double sum_error(index_t terms, detail::precision products = detail::precision::full) {
  if (products == detail::precision::single) return 32 * epsilon<float>;
  return (8 + std::sqrt(static_cast<double>(terms))) * epsilon<double>;
}

/// The same for a mean product of centred columns, as a share of their deviations' product. The shift may lie
/// two deviations from the mean, which makes the sum five times as large and its correction four times.
inline double moment_error(index_t rows, detail::precision products = detail::precision::full) {
  return 9 * sum_error(rows, products);
}

/// The backward error of a factorisation by reflections or rotations: each column meets about `size` of them.
inline double factorization_error(index_t size) {
  return 8 * static_cast<double>(size + 2) * epsilon<double>;
}

/// Any matrix, list or single number, in double.
struct numbers {
  template <class Derived>
  numbers(const Eigen::DenseBase<Derived>& x) : values(x.derived().template cast<double>()) {}
  numbers(matrix x) : values(std::move(x)) {}
  numbers(const std::vector<double>& column);
  numbers(double value);

  matrix values;
};

/// Its shape and its bytes, as a key under which to remember a reference's result.
std::string fingerprint(const numbers& x);

/// A comparison's outcome, which names the first entry that failed.
struct verdict {
  std::string fault;

  explicit operator bool() const { return fault.empty(); }
};

inline std::ostream& operator<<(std::ostream& out, const verdict& outcome) {
  return out << (outcome ? "agreement" : outcome.fault);
}

/// An entry may be off by `absolute`, plus `relative` times the expected value. A single number in `expected`
/// or `absolute` stands for every entry, and a single column of `absolute` for every column. NaN is near
/// nothing.
verdict near(const numbers& actual, const numbers& expected, const numbers& absolute, double relative = 0);

inline verdict equal(const numbers& actual, const numbers& expected) {
  return near(actual, expected, 0.0);
}

verdict has_orthonormal_columns(const numbers& q, double tolerance);

}  // namespace paraxis::test
