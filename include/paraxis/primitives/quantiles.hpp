#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <concepts>
#include <vector>

#include "paraxis/core/eigen.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/rank_query.hpp"
#include "paraxis/core/row_weights.hpp"
#include "paraxis/primitives/column_summary.hpp"

namespace paraxis {
namespace detail {

template <class K, class T>
concept order_kernels = column_kernels<K, T> &&
    requires(const K& k, matrix_ref<const T> table, rank_query query, stage pass) {
  // Column by column, the values at those ranks. Rows that take a place are finite.
  { k.order_statistics(table, query, pass) } -> std::same_as<std::vector<double>>;
};

/// Reads weighted rows as a plain table of `count` equal slices, each as heavy as the lightest row or 1.
/// Rows take places in fixed point, whose sums do not depend on the order.
class row_slices {
 public:
  template <memory_kernels K>
  row_slices(const K& k, const weighting& weights) : count_(weights.rows.positive) {
    if (weights.roots.data() == nullptr) return;
    std::vector<index_t> places;
    double lightest = weights.scale;
    for (const double root : download(k, weights.roots.cref())) {
      places.push_back(std::llround(root * root / weights.scaled_total() * 0x1p60));
      total_ += places.back();
      if (root > 0) lightest = std::min(lightest, root * root);
    }
    count_ = std::llround(std::min(weights.scaled_total() / lightest, 0x1p40));
    places_ = upload(k, places);
  }

  [[nodiscard]] index_t count() const { return count_; }

  /// For the middles of these slices, which no rounding can move into a neighbour.
  [[nodiscard]] rank_query query(std::vector<index_t> slices) const {
    if (places_.data() == nullptr) return {std::move(slices)};
    const double each = static_cast<double>(total_) / static_cast<double>(count_);
    for (index_t& slice : slices) slice = static_cast<index_t>((static_cast<double>(slice) + 0.5) * each);
    return {std::move(slices), places_.data()};
  }

 private:
  index_t count_;
  index_t total_ = 0;
  buffer<index_t> places_;
};

/// A row for each probability. `x` is known to be finite.
template <class T, order_kernels<T> K>
Eigen::MatrixXd find_quantiles(const K& k, const matrix_ref<const T>& x, const weighting& weights,
                               const std::vector<double>& probabilities, const progress_callback& progress) {
  const row_slices slices(k, weights);
  std::vector<double> positions;
  std::vector<index_t> ranks;
  for (const double probability : probabilities) {
    positions.push_back(probability * static_cast<double>(slices.count() - 1));
    ranks.push_back(static_cast<index_t>(positions.back()));
    ranks.push_back(static_cast<index_t>(std::ceil(positions.back())));
  }
  std::sort(ranks.begin(), ranks.end());
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  const std::vector<double> sorted = k.order_statistics(x, slices.query(ranks), {progress, "quantiles"});

  Eigen::MatrixXd found(std::ssize(positions), x.cols);
  for (index_t i = 0; i < found.rows(); ++i) {
    const double whole = std::floor(positions[i]);
    const index_t lower = std::find(ranks.begin(), ranks.end(), static_cast<index_t>(whole)) - ranks.begin();
    for (index_t col = 0; col < x.cols; ++col) {
      const double* pair = &sorted[col * std::ssize(ranks) + lower];
      found(i, col) = positions[i] == whole ? pair[0] : std::lerp(pair[0], pair[1], positions[i] - whole);
    }
  }
  return found;
}

}  // namespace detail

/// A row for each probability, in [0, 1], and a column for each of x's. Exact, and linear between neighbours
/// in order, as NumPy's and R's are by default. A whole weight acts as that many copies of its row.
template <class Backend, detail::matrix_input X>
Eigen::MatrixX<detail::scalar_of<X>> quantiles(const Backend& backend, const X& x,
                                               const std::vector<double>& probabilities,
                                               const row_weights& weights = {},
                                               const progress_callback& progress = {}) {
  using T = detail::scalar_of<X>;
  detail::require(!probabilities.empty(), "no probability was given");
  for (const double probability : probabilities) {
    detail::require(detail::is_finite(probability) && probability >= 0 && probability <= 1,
                    "a probability is from 0 to 1, not ", probability);
  }
  const detail::input<T, Backend> table(x);
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const detail::weighting weighting = detail::weigh_table(k, table.ref(), detail::ref_of(weights));
  detail::summarize_columns(k, table.ref(), weighting, progress);  // The quickest way to refuse a NaN.
  return detail::find_quantiles(k, table.ref(), weighting, probabilities, progress).template cast<T>();
}

}  // namespace paraxis
