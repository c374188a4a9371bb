#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <concepts>
#include <utility>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/quantiles/rank_query.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/primitives/quantiles/select_in_parts.hpp"

namespace paraxis {
namespace detail {

template <class K, class T>
concept order_kernels = column_kernels<K, T> &&
    requires(const K& k, matrix_ref<const T> table, rank_query query, stage pass,
             std::vector<digit_search> searches, std::vector<digit_count> counts) {
  // Column by column, the values at those ranks. Rows that take a place are finite.
  { k.order_statistics(table, query, pass) } -> std::same_as<std::vector<double>>;
  // Adds, for each column's search, the places of the rows that have each digit so many bits up.
  k.count_digits(table, query.places, searches, 0, counts);
};

/// A row for each probability. `select(ranks)` does as `order_statistics`.
template <class Select>
Eigen::MatrixXd interpolate_quantiles(const row_slices& slices, index_t cols,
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

  Eigen::MatrixXd found(std::ssize(positions), cols);
  for (index_t i = 0; i < found.rows(); ++i) {
    const double whole = std::floor(positions[i]);
    const index_t lower = std::find(ranks.begin(), ranks.end(), static_cast<index_t>(whole)) - ranks.begin();
    for (index_t col = 0; col < cols; ++col) {
      const double* pair = &sorted[col * std::ssize(ranks) + lower];
      found(i, col) = positions[i] == whole ? pair[0] : std::lerp(pair[0], pair[1], positions[i] - whole);
    }
  }
  return found;
}

/// `x` is known to be finite.
template <class T, order_kernels<T> K>
Eigen::MatrixXd find_quantiles(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                               const std::vector<double>& probabilities, const progress_callback& progress) {
  row_slices slices{weights.rows.positive, weights.total};
  const buffer<index_t> places =
      weights.roots.data() != nullptr ? slices.take(k, weights, x.rows) : buffer<index_t>();
  return interpolate_quantiles(slices, x.cols, probabilities, [&](std::vector<index_t> ranks) {
    return k.order_statistics(x, {std::move(ranks), places.data()}, {progress, "quantiles"});
  });
}

/// For a table that has been summarised, and can be read again.
template <class T, order_kernels<T> K>
Eigen::MatrixXd find_quantiles(table_parts<T, K>& table, const column_summary& summary,
                               const std::vector<double>& probabilities, const progress_callback& progress) {
  if (table.is_whole()) {
    const K& k = table.where().k;
    const weighted_rows<T>& rows = table.only_piece();
    return find_quantiles(k, rows.values, weigh_table(k, rows.values, rows.weights), probabilities, progress);
  }
  const row_slices slices = slice_parts(table, summary, progress);
  return interpolate_quantiles(slices, table.cols(), probabilities, [&](const std::vector<index_t>& ranks) {
    return select_in_parts(table, slices, ranks, progress);
  });
}

/// Selection in one piece may copy a column for each thread, or on a GPU many.
template <class T, class K>
row_needs selection_needs(const site<K>& where, index_t cols) {
  return {where.memory_budget > 0 ? bytes_of<T>(K::on_device ? cols : std::min<index_t>(cols, 16), 2) : 0};
}

}  // namespace detail

/// A row for each probability, in [0, 1], and a column for each of x's. Exact, and linear between neighbours
/// in order, as NumPy's and R's are by default. A whole weight acts as that many copies of its row.
template <detail::any_backend Backend, detail::matrix_input X>
Eigen::MatrixX<detail::scalar_of<X>> quantiles(const Backend& backend, const X& x,
                                               const std::vector<double>& probabilities,
                                               const row_weights& weights = {},
                                               const progress_callback& progress = {}) {
  using T = detail::scalar_of<X>;
  return detail::on_every_rank(backend, [&](const auto& where) -> Eigen::MatrixX<T> {
    detail::require(!probabilities.empty(), "no probability was given");
    for (const double probability : probabilities) {
      detail::require(detail::is_finite(probability) && probability >= 0 && probability <= 1,
                      "a probability is from 0 to 1, not ", probability);
    }
    where.ranks.require_same([&] { return detail::packed(probabilities); });
    const detail::input<T, Backend> values(x);
    const detail::weighted_rows<T> rows{values.ref(), detail::ref_of(weights)};
    detail::table_parts table(where, rows, detail::selection_needs<T>(where, x.cols()));
    const detail::column_summary summary = detail::summarize_columns(table, progress);
    return detail::find_quantiles(table, summary, probabilities, progress).template cast<T>();
  });
}

}  // namespace paraxis
