#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "paraxis/eigh/sign_rule.hpp"
#include "paraxis/primitives/blas/working.hpp"

namespace paraxis::detail {

/// Fills `out`, a row on the host, with a unit vector that is orthogonal to the resident, orthonormal columns
/// of `known`. It is a coordinate axis that they cover little, less its projection on them.
template <class T, blas_kernels<double> K>
void write_null_axis(const K& k, const matrix_ref<const double>& known, const matrix_ref<T>& out) {
  // The rows' squared norms add up to the number of columns, so one of twice as many is at most a half.
  const std::vector<double> covered =
      norms_of(column_sizes(k, known.middle_rows(0, std::min(known.rows, 2 * known.cols)).transposed()));
  const index_t pivot = std::ranges::min_element(covered) - covered.begin();
  const buffer<double> along = working_copy(k, known.middle_rows(pivot, 1).transposed());
  const buffer<double> projection = product_of(k, as_is(known), as_is(along.ref()));
  std::vector<double> axis = download(k, projection.cref());
  axis[pivot] -= 1;
  if (squared(covered[pivot]) > 0.5) {  // Much has cancelled, so project again.
    assign(k, axis, projection.ref());
    const buffer<double> rest = product_of(k, adjoint(known), as_is(projection.ref()));
    gemm(k, as_is(known), as_is(rest.ref()), projection.ref(), subtracting);
    axis = download(k, projection.cref());
  }

  const auto [lowest, highest] = std::ranges::minmax(axis);
  const double contender = std::max(highest, -lowest) * (1 - sign_tie<T>);
  const double winner =
      *std::ranges::find_if(axis, [&](double entry) { return std::abs(entry) >= contender; });
  const double length = std::sqrt(std::transform_reduce(axis.begin(), axis.end(), axis.begin(), 0.0));
  const double factor = std::copysign(1 / length, winner);
  for (index_t col = 0; col < out.cols; ++col) out(0, col) = static_cast<T>(axis[col] * factor);
}

}  // namespace paraxis::detail
