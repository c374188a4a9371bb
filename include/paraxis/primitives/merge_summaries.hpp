#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "paraxis/primitives/row_summary.hpp"

namespace paraxis::detail {

inline column_moment with_prescale(const column_moment& column, double prescale) {
  const double ratio = prescale / column.prescale;
  return {
      prescale,       column.origin * ratio, column.offset * ratio,     column.mean_square * ratio * ratio,
      column.minimum, column.maximum,        column.shifted_sum * ratio};
}

/// The summary of the rows of both `a` and `b`, by Chan's formula. They have the same form and columns, and
/// come from tables of `T`.
template <class T, dense_kernels<double> K>
row_summary merge_summaries(const K& k, row_summary a, row_summary b) {
  if (a.moments.weight < b.moments.weight) std::swap(a, b);  // The mean moves least from the heavier one's.
  const index_t cols = std::ssize(a.moments.columns);
  const double weight = a.moments.weight + b.moments.weight;
  const double a_share = a.moments.weight / weight;
  const double b_share = b.moments.weight / weight;

  std::vector<double> a_factors(cols);
  std::vector<double> b_factors(cols);
  std::vector<double> between(cols);
  for (index_t col = 0; col < cols; ++col) {
    column_moment& merged = a.moments.columns[col];
    const column_moment& other = b.moments.columns[col];
    const double minimum = std::min(merged.minimum, other.minimum);
    const double maximum = std::max(merged.maximum, other.maximum);
    const double prescale = prescale_for<T>(minimum, maximum);
    a_factors[col] = std::sqrt(a_share) * (prescale / merged.prescale);
    b_factors[col] = std::sqrt(b_share) * (prescale / other.prescale);

    const column_moment left = with_prescale(merged, prescale);
    const column_moment right = with_prescale(other, prescale);
    const double gap = (right.origin - left.origin) + (right.offset - left.offset);
    between[col] = std::sqrt(a_share * b_share) * gap;
    const double moved = left.offset + b_share * gap;
    const auto origin = static_cast<T>(left.origin + moved);
    const double offset = (left.origin - origin) + moved;
    const double mean_square =
        a_share * left.mean_square + b_share * right.mean_square + between[col] * between[col];
    merged = {prescale, origin, offset, mean_square, minimum, maximum, offset * weight};
  }
  a.moments.weight = weight;
  a.moments.rows += b.moments.rows;

  scale_columns(k, a, std::move(a_factors));
  scale_columns(k, b, std::move(b_factors));
  const buffer<double> between_row = upload(k, between);
  if (a.form == summary_form::scatter) {
    k.update(a.matrix.ref(), {.addend = b.matrix.cref(), .outer = between_row.data(), .outer_weight = 1});
  } else {
    const buffer<double> stack = k.template allocate<double>(2 * cols + 1, cols);
    k.copy(a.matrix.cref(), stack.ref().middle_rows(0, cols));
    k.copy(b.matrix.cref(), stack.ref().middle_rows(cols, cols));
    k.copy(between_row.cref(), stack.ref().middle_rows(2 * cols, 1));
    k.qr_triangle(unmapped(stack.cref()), a.matrix.ref(), {});
  }
  return a;
}

}  // namespace paraxis::detail
