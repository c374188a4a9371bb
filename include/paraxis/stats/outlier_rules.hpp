#pragma once

#include <variant>
#include <vector>

#include "paraxis/stats/by_row.hpp"
#include "paraxis/stats/fences.hpp"
#include "paraxis/stats/tasks.hpp"

namespace paraxis::detail {

inline void validate(const outlier_options& options) {
  const outlier_rule rule = options.rule;
  const bool has_factor = rule == outlier_rule::iqr || rule == outlier_rule::sigma;
  const bool is_test = rule == outlier_rule::grubbs || rule == outlier_rule::dixon;
  require(has_factor || !options.factor, "the ", name_of(rule), " rule takes no factor");
  require(is_test || rule == outlier_rule::mahalanobis || !options.alpha, "the ", name_of(rule),
          " rule takes no alpha");
  require((rule == outlier_rule::range) != options.ranges.empty(), "the ", name_of(rule), " rule ",
          options.ranges.empty() ? "needs a range for at least one column" : "takes no ranges");
  require(!is_test || std::holds_alternative<std::monostate>(ref_of(options.weights)), "the ", name_of(rule),
          " rule takes no weights");
  const double factor = options.factor.value_or(1);
  require(is_finite(factor) && factor >= 0, "the factor must be 0 or more, not ", factor);
  if (options.alpha) require_alpha(*options.alpha);
  for (const allowed_range& given : options.ranges) validate(given.range);
}

/// The rule with its factor or its alpha, and no rows yet.
inline outlier_findings with_defaults(const outlier_options& options) {
  const outlier_rule rule = options.rule;
  if (rule == outlier_rule::range) return {rule};
  if (rule == outlier_rule::iqr || rule == outlier_rule::sigma)
    return {rule, options.factor.value_or(rule == outlier_rule::iqr ? 1.5 : 3)};
  return {.rule = rule, .alpha = options.alpha.value_or(rule == outlier_rule::mahalanobis ? 0.001 : 0.05)};
}

template <class T, order_kernels<T> K>
void flag_cells(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                const outlier_options& options, outlier_findings& found) {
  options.skip_missing ? set_fences_by_present_cells(k, x, weights, options, found)
                       : set_fences(k, x, weights, options, found);
  const buffer<value_range> fences = upload(k, found.fences);
  const std::vector<double> counts =
      measure_each_row(k, x, {options.progress, "odd cells"}, [&](const auto& piece, auto* out) {
        k.for_items(piece.rows, count_odd_cells<T>{piece, fences.data(), out});
      });
  found.rows = rows_above(k, counts, 0, weights);
  for (const index_t row : found.rows) found.counts.push_back(static_cast<index_t>(counts[row]));
}

}  // namespace paraxis::detail
