#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "paraxis/primitives/blas/working.hpp"
#include "paraxis/primitives/reductions/kernels.hpp"

namespace paraxis::detail {

/// Writes resident axes, one a row, to `out`, each signed so that its entry of largest magnitude is positive.
/// The first entry wins a tie within rounding.
template <class T, column_kernels<double> K>
void write_with_signs(const K& k, const matrix_ref<const double>& axes, const matrix_ref<T>& out) {
  const std::vector<column_total> extremes = total_columns(k, unmapped(axes.transposed()), {});
  std::vector<double> signs(axes.rows);
  for (index_t axis = 0; axis < axes.rows; ++axis) {
    const double highest = extremes[axis].maximum;
    const double lowest = extremes[axis].minimum;
    const double contender = std::max(highest, -lowest) * (1 - sign_tie<T>);
    double winner = highest >= contender ? highest : lowest;
    if (highest >= contender && -lowest >= contender) {
      const std::vector<double> entries = download(k, axes.middle_rows(axis, 1));
      winner = *std::find_if(entries.begin(), entries.end(),
                             [&](double entry) { return std::abs(entry) >= contender; });
    }
    signs[axis] = std::copysign(1.0, winner);
  }
  const buffer<double> row_factors = upload(k, signs);
  write_finite(k, mapped_table<double>{axes, nullptr, row_factors.data()}, out);
}

/// The same rule for the columns of a working matrix, as resident factors.
template <class T, class S, blas_kernels<S> K>
buffer<working_of<S>> sign_rule_phases(const K& k, const matrix_ref<S>& vectors) {
  auto phases = k.template allocate<working_of<S>>(1, vectors.cols);
  k.for_items(vectors.cols, find_phases<T, S>{vectors, phases.data()});
  return phases;
}

}  // namespace paraxis::detail
