#include "support/compare.hpp"

#include <algorithm>
#include <iomanip>

#include "paraxis/core/error.hpp"
#include "support/reference.hpp"

namespace paraxis::test {
namespace {

double entry(const matrix& x, index_t row, index_t col) {
  return x(std::min(row, x.rows() - 1), std::min(col, x.cols() - 1));
}

}  // namespace

numbers::numbers(const std::vector<double>& column)
    : values(Eigen::Map<const vector>(column.data(), std::ssize(column))) {}

numbers::numbers(double value) : values(filled({1, 1}, value)) {}

std::string fingerprint(const numbers& x) {
  const matrix& values = x.values;
  return detail::concat(shape{values.rows(), values.cols()}, ':') +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
}

verdict near(const numbers& actual, const numbers& expected, const numbers& absolute, double relative) {
  const matrix& found = actual.values;
  const matrix& wanted = expected.values;
  const bool same_shape = found.rows() == wanted.rows() && found.cols() == wanted.cols();
  if (!same_shape && (wanted.size() != 1 || found.size() == 0)) {
    return {detail::concat("the shape is ", shape{found.rows(), found.cols()}, ", not ",
                           shape{wanted.rows(), wanted.cols()})};
  }
  for (index_t col = 0; col < found.cols(); ++col) {
    for (index_t row = 0; row < found.rows(); ++row) {
      const double target = entry(wanted, row, col);
      if (found(row, col) == target) continue;
      const double allowed = entry(absolute.values, row, col) + relative * std::abs(target);
      if (std::isfinite(target) && std::abs(found(row, col) - target) <= allowed) continue;
      return {detail::concat(std::setprecision(17), "entry (", row, ", ", col, ") is ", found(row, col),
                             ", not ", target, std::setprecision(3), " within ", allowed)};
    }
  }
  return {};
}

verdict has_orthonormal_columns(const numbers& q, double tolerance) {
  const index_t cols = q.values.cols();
  return near(cross_product(q.values, q.values), matrix::Identity(cols, cols), tolerance);
}

}  // namespace paraxis::test
