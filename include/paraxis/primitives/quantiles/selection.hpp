#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/primitives/quantiles/kernels.hpp"
#include "paraxis/primitives/quantiles/select_in_parts.hpp"

namespace paraxis::detail {

/// A row for each probability. `select(ranks)` does as `order_statistics`.
template <class Select>
stored_matrix<double> interpolate_quantiles(const row_slices& slices, index_t cols,
                                            const std::vector<double>& probabilities, Select select) {
  std::vector<double> positions;
  std::vector<index_t> ranks;
  for (const double probability : probabilities) {
    positions.push_back(probability * static_cast<double>(slices.count() - 1));
    ranks.push_back(static_cast<index_t>(positions.back()));
    ranks.push_back(static_cast<index_t>(std::ceil(positions.back())));
  }
  std::sort(ranks.begin(), ranks.end());
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  const std::vector<double> sorted = select(slices.ranks_of(ranks));

  stored_matrix<double> found(std::ssize(positions), cols);
  for (index_t i = 0; i < found.rows(); ++i) {
    const double whole = std::floor(positions[i]);
    const index_t lower = std::find(ranks.begin(), ranks.end(), static_cast<index_t>(whole)) - ranks.begin();
    for (index_t col = 0; col < cols; ++col) {
      const double* pair = &sorted[col * std::ssize(ranks) + lower];
      found.ref()(i, col) =
          positions[i] == whole ? pair[0] : std::lerp(pair[0], pair[1], positions[i] - whole);
    }
  }
  return found;
}

/// `x` is known to be finite.
template <class T, order_kernels<T> K>
stored_matrix<double> find_quantiles(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                                     const std::vector<double>& probabilities,
                                     const progress_callback& progress) {
  row_slices slices{weights.rows.positive, weights.total};
  const buffer<index_t> places =
      weights.roots.data() != nullptr ? slices.take(k, weights, x.rows) : buffer<index_t>();
  return interpolate_quantiles(slices, x.cols, probabilities, [&](std::vector<index_t> ranks) {
    return order_statistics(k, x, {std::move(ranks), places.data()}, {progress, "quantiles"});
  });
}

/// For a table that has been summarised, and can be read again.
template <class T, order_kernels<T> K>
stored_matrix<double> find_quantiles(table_parts<T, K>& table, const column_summary& summary,
                                     const std::vector<double>& probabilities,
                                     const progress_callback& progress) {
  if (table.is_whole()) {
    const K& k = table.where().k;
    const weighted_rows<T>& rows = table.only_piece();
    return find_quantiles(k, rows.values.wide(), weigh_table(k, rows.values, rows.weights), probabilities,
                          progress);
  }
  const row_slices slices = slice_parts(table, summary, progress);
  return interpolate_quantiles(slices, table.cols(), probabilities, [&](const std::vector<index_t>& ranks) {
    return select_in_parts(table, slices, ranks, progress);
  });
}

/// Selection on a whole table may copy one column for each thread, or on a GPU many.
template <class T, class K>
row_needs selection_needs(const context<K>& where, index_t cols) {
  return {where.memory_budget > 0 ? bytes_of<T>(K::on_device ? cols : std::min<index_t>(cols, 16), 2) : 0};
}

}  // namespace paraxis::detail
