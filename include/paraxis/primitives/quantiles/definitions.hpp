#pragma once

#include <vector>

#include "paraxis/primitives/quantiles/entry_points.hpp"
#include "paraxis/primitives/quantiles/selection.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
stored_matrix<double> table_quantiles(const context<K>& where, const table_ref& table,
                                      const std::vector<double>& probabilities,
                                      const progress_callback& progress) {
  require(!probabilities.empty(), "no probability was given");
  for (const double probability : probabilities) {
    require(is_finite(probability) && probability >= 0 && probability <= 1,
            "a probability is from 0 to 1, not ", probability);
  }
  where.ranks.require_same([&] { return serialize(probabilities); });
  table_parts<T, K> parts(where, table, selection_needs<T>(where, cols_of<T>(table)));
  const column_summary summary = summarize_columns(parts, progress);
  return find_quantiles(parts, summary, probabilities, progress);
}

}  // namespace paraxis::detail
