#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "paraxis/data/table_parts.hpp"
#include "paraxis/primitives/reductions/centred_pass.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"
#include "paraxis/primitives/reductions/weighting.hpp"

namespace paraxis::detail {

inline column_moment with_prescale(const column_moment& column, double prescale) {
  const double ratio = prescale / column.prescale;
  return {
      prescale,       column.origin * ratio, column.offset * ratio,     column.mean_square * ratio * ratio,
      column.minimum, column.maximum,        column.shifted_sum * ratio};
}

/// The difference of two means, for moments with the same prescale.
inline double gap_between(const column_moment& from, const column_moment& to) {
  return (to.origin - from.origin) + (to.offset - from.offset);
}

/// The moments of the rows of both, by Chan's formula. They come from tables of `T`, and either may be empty.
template <class T>
column_summary merge_moments(const column_summary& a, const column_summary& b) {
  if (a.weight < b.weight) return merge_moments<T>(b, a);  // The mean moves least from the heavier one's.
  if (b.rows == 0) return a;
  column_summary both{a.weight + b.weight, a.rows + b.rows, {}};
  require(is_finite(both.weight), "the sum of the weights overflows");
  const double a_share = a.weight / both.weight;
  const double b_share = b.weight / both.weight;
  both.columns.reserve(a.columns.size());
  for (index_t col = 0; col < std::ssize(a.columns); ++col) {
    const double minimum = std::min(a.columns[col].minimum, b.columns[col].minimum);
    const double maximum = std::max(a.columns[col].maximum, b.columns[col].maximum);
    const double prescale = prescale_for<T>(minimum, maximum);
    const column_moment left = with_prescale(a.columns[col], prescale);
    const column_moment right = with_prescale(b.columns[col], prescale);
    const double gap = gap_between(left, right);
    const double moved = left.offset + b_share * gap;
    const auto origin = static_cast<T>(left.origin + moved);
    const double offset = (left.origin - origin) + moved;
    const double mean_square =
        a_share * left.mean_square + b_share * (right.mean_square + a_share * gap * gap);
    both.columns.push_back({prescale, origin, offset, mean_square, minimum, maximum, offset * both.weight});
  }
  return both;
}

/// Checks that a pass found a table at all.
template <class T, class K>
void require_rows(const table_parts<T, K>& table, const column_summary& found) {
  require_table(table.all_rows(), table.cols());
  require_weight(found.rows);
}

/// Calls `use(part, weights)` on each part that has any weight.
template <class T, column_kernels<T> K, class Use>
void for_weighted_parts(table_parts<T, K>& table, const progress_callback& progress, std::string_view name,
                        Use use) {
  table.for_each(progress, name, [&](const table_part<T>& part) {
    require_table(part.values.rows, part.values.cols);
    const weighting weights = weigh_part(table.where().k, part.weights, part.values.rows);
    if (weights.rows.positive > 0) use(part, weights);
  });
}

/// All-reduces the ranks' moments.
template <class T>
column_summary merged_over_ranks(const rank_group& ranks, column_summary own) {
  return ranks.all_reduce(std::move(own), [](column_summary& lower, const column_summary& higher) {
    lower = merge_moments<T>(lower, higher);
  });
}

template <class T, class K>
column_summary moments_of_all_ranks(const table_parts<T, K>& table, column_summary own) {
  column_summary all = merged_over_ranks<T>(table.ranks(), std::move(own));
  require_rows(table, all);
  return all;
}

template <class T, column_kernels<T> K>
column_summary summarize_columns(table_parts<T, K>& table, const progress_callback& progress) {
  column_summary own;
  for_weighted_parts(table, progress, "moments", [&](const table_part<T>& part, const weighting& weights) {
    own = merge_moments<T>(own, summarize_columns(table.where().k, part.values, weights, *part.progress));
  });
  return moments_of_all_ranks(table, std::move(own));
}

}  // namespace paraxis::detail
