#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "paraxis/primitives/quantiles/selection.hpp"
#include "paraxis/primitives/reductions/present_cells.hpp"
#include "paraxis/stats/limits.hpp"
#include "paraxis/stats/outlier_options.hpp"
#include "paraxis/stats/results.hpp"

// The rules that judge a cell by its column. Each comes down to a range of ordinary values.
namespace paraxis::detail {

inline value_range fence_around(double low, double high, double reach) {
  return {low - reach, high + reach};
}

inline std::vector<value_range> deviation_fences(const column_summary& summary, double factor, double ddof) {
  const double correction = variance_correction(summary.weight, ddof);
  std::vector<value_range> fences(summary.columns.size());
  std::ranges::transform(summary.columns, fences.begin(), [&](const column_moment& column) {
    return fence_around(column.mean(), column.mean(), factor * column.deviation(correction));
  });
  return fences;
}

/// Warns if there are so few rows that even one extreme row could not reach `limit`, in squared deviations.
inline void warn_if_out_of_reach(double limit, const weighting& weights, double ddof,
                                 outlier_findings& found) {
  const double furthest = (weights.total - 1) * (weights.total - ddof) / weights.total;
  if (furthest > limit || weights.total < static_cast<double>(weights.rows.positive)) return;
  found.warnings.push_back(
      {warning_kind::too_few_rows, concat("among only ", weights.total, " rows, the ", name_of(found.rule),
                                          " rule cannot flag one, however wild; try iqr or grubbs")});
}

template <class T>
std::vector<value_range> given_fences(const std::vector<allowed_range>& ranges, index_t cols) {
  std::vector<value_range> fences(cols);
  for (const allowed_range& given : ranges) {
    require(given.column >= 0 && given.column < cols, "a range is given for column ", given.column,
            " (counting from 0), but the table has ", cols);
    value_range& fence = fences[given.column];
    fence.low = std::max<double>(fence.low, static_cast<T>(given.range.low));
    fence.high = std::min<double>(fence.high, static_cast<T>(given.range.high));
    require(fence.low <= fence.high, "two ranges for one column have no value in common");
  }
  return fences;
}

template <class T, order_kernels<T> K>
void set_quartile_fences(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                         const column_summary& summary, double factor, const progress_callback& progress,
                         outlier_findings& found) {
  const stored_matrix<double> quartiles = find_quantiles(k, x, weights, {0.25, 0.75}, progress);
  found.fences.resize(x.cols);
  warning narrow{warning_kind::no_spread,
                 "where the interquartile range is 0, every value but the commonest counts as odd"};
  for (index_t col = 0; col < x.cols; ++col) {
    const double lower = quartiles.ref()(0, col);
    const double upper = quartiles.ref()(1, col);
    found.fences[col] = fence_around(lower, upper, factor * (upper - lower));
    const bool varies = summary.columns[col].minimum < summary.columns[col].maximum;
    if (varies && lower == upper) narrow.columns.push_back(col);
  }
  if (!narrow.columns.empty()) found.warnings.push_back(narrow);
}

/// Dixon's Q for an extreme value exceeds `limit` exactly when that value lies outside these fences.
template <class T, order_kernels<T> K>
std::vector<value_range> dixon_fences(const K& k, const matrix_ref<const T>& x, const column_summary& summary,
                                      double limit) {
  const std::vector<index_t> inner =
      x.rows == 3 ? std::vector<index_t>{1} : std::vector<index_t>{1, x.rows - 2};
  const std::vector<double> sorted = order_statistics(k, x, {inner}, {});
  const matrix_ref<const double> ends = packed_ref(sorted.data(), x.cols, std::ssize(inner));
  std::vector<value_range> fences(x.cols);
  for (index_t col = 0; col < x.cols; ++col) {
    const column_moment& column = summary.columns[col];
    fences[col] =
        fence_around(ends(col, 0), ends(col, ends.cols - 1), limit * (column.maximum - column.minimum));
  }
  return fences;
}

template <class T, order_kernels<T> K>
void set_fences(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                const outlier_options& options, outlier_findings& found) {
  const column_summary summary = summarize_columns<T>(k, x, weights, options.progress);
  const double factor = found.factor.value_or(0);
  const double alpha = found.alpha.value_or(0);
  if (options.rule == outlier_rule::range) {
    found.fences = given_fences<T>(options.ranges, x.cols);
  } else if (options.rule == outlier_rule::iqr) {
    set_quartile_fences(k, x, weights, summary, factor, options.progress, found);
  } else if (options.rule == outlier_rule::sigma) {
    found.fences = deviation_fences(summary, factor, options.ddof);
    warn_if_out_of_reach(factor * factor, weights, options.ddof, found);
  } else if (options.rule == outlier_rule::grubbs) {
    require(x.rows >= 3, "Grubbs' test needs at least 3 rows, not ", x.rows);
    found.limit = grubbs_limit(x.rows, alpha);
    found.fences = deviation_fences(summary, *found.limit, 1);
  } else {
    require(x.rows >= 3 && x.rows <= 30, "Dixon's Q test is for 3 to 30 rows, not ", x.rows,
            x.rows > 30 ? "; Grubbs' test suits more" : "");
    found.limit = dixon_limit(x.rows, alpha);
    found.fences = dixon_fences(k, x, summary, *found.limit);
  }
}

/// Whether a column's cells are enough for the rule to set it a fence.
inline bool can_be_fenced(const weighting& cells, const outlier_options& options) {
  if (options.rule == outlier_rule::sigma) return exceeds_ddof(cells.total, options.ddof);
  return options.rule == outlier_rule::iqr || cells.rows.positive >= 3;
}

/// Adds a warning about the columns from `first` on to any earlier one of its kind.
inline void merge_warning(warning added, index_t first, std::vector<warning>& warnings) {
  for (index_t& col : added.columns) col += first;
  const auto alike = std::ranges::find_if(warnings, [&](const warning& each) {
    return each.kind == added.kind && each.columns.empty() == added.columns.empty();
  });
  if (alike == warnings.end()) return warnings.push_back(std::move(added));
  alike->columns.insert(alike->columns.end(), added.columns.begin(), added.columns.end());
}

/// Each column of a resident table is judged as the cells that it has would be alone.
template <class T, order_kernels<T> K>
void set_fences_by_present_cells(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                                 const outlier_options& options, outlier_findings& found) {
  found.fences = given_fences<T>(options.ranges, x.cols);
  index_t most_cells = 0;
  for_present_cells(
      k, x, weights, [&](index_t first, const matrix_ref<const T>& cells, const weighting& own) {
        if (options.rule == outlier_rule::range) return;
        // A table that is too small as a whole is refused, as it is without gaps.
        if (cells.rows == 0 || (!can_be_fenced(own, options) && can_be_fenced(weights, options)))
          return merge_warning(
              {warning_kind::too_few_rows, "some columns have too few values to be judged", {0}}, first,
              found.warnings);
        outlier_findings part{found.rule, found.factor, found.alpha};
        set_fences(k, cells, own, options, part);
        std::ranges::copy(part.fences, found.fences.begin() + first);
        for (warning& each : part.warnings) merge_warning(std::move(each), first, found.warnings);
        if (own.rows.positive > most_cells) found.limit = part.limit;
        most_cells = std::max(most_cells, own.rows.positive);
      });
}

}  // namespace paraxis::detail
