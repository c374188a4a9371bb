#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/kmeans/fit.hpp"
#include "paraxis/kmeans/running_sample.hpp"

// Single-pass k-means, for more rows than memory holds.
namespace paraxis::detail {

/// Mini-batch k-means. The first part that has enough distinct rows is fitted exactly, and each later row
/// moves its centroid once.
template <class T, cluster_kernels<T> K>
class running_centroids {
 public:
  explicit running_centroids(const kmeans_options& options) : options_(options) {}

  void add(const cluster_parts<T, K>& rows, std::optional<index_t> batch_size) {
    if (weights_.empty()) return start(rows);
    const K& k = rows.k();
    const buffer<T> centroids = packed_copy(k, centroids_.cref());
    const index_t batches = ceil_div(rows.part_rows(), batch_size.value_or(rows.part_rows()));
    const averaging_schedule once{batches, 1, 1};
    moving_average<T, K> average(rows, centroids.ref(), options_.centroid, once);
    for (double& weight : weights_) weight *= rows.weight_scale();
    weights_ = average.absorb_rows(std::move(weights_));
    for (double& weight : weights_) weight /= rows.weight_scale();
    k.copy(centroids.cref(), centroids_.ref());
  }

  /// Clusters all ranks' centroids. The result is empty if no rank could start.
  [[nodiscard]] stored_matrix<T> finish(const context<K>& where) const {
    if (where.ranks.is_alone() || where.ranks.all(weights_.empty())) return centroids_;
    const weighted_rows<T> own{centroids_.cref(), packed_ref(weights_.data(), std::ssize(weights_), 1)};
    return fit_exactly(where, own, options_).centroids;
  }

 private:
  void start(const cluster_parts<T, K>& rows) {
    try {
      const kmeans_model<T> model = fit_rows(rows, options_);
      centroids_ = model.centroids;
      weights_ = model.weights.values();
    } catch (const too_few_distinct_rows&) {  // NOLINT(bugprone-empty-catch): a later part may have enough.
    }
  }

  const kmeans_options& options_;
  stored_matrix<T> centroids_;
  std::vector<double> weights_;
};

/// Makes whole sizes, which add up to `rows`, in proportion to `shares`.
inline std::vector<index_t> estimate_sizes(index_t rows, const std::vector<double>& shares) {
  const double factor = static_cast<double>(rows) / std::accumulate(shares.begin(), shares.end(), 0.0);
  std::vector<index_t> sizes(shares.size());
  std::ranges::transform(shares, sizes.begin(),
                         [&](double share) { return std::max<index_t>(std::llround(share * factor), 1); });
  *std::ranges::max_element(sizes) += rows - std::accumulate(sizes.begin(), sizes.end(), index_t{0});
  return sizes;
}

/// Rare rows may be missing from a sample, so errors say that they are about the sample.
template <class T, class K>
kmeans_model<T> fit_sample(const context<K>& where, const weighted_rows<T>& sample,
                           const kmeans_options& options) {
  try {
    return fit_exactly(where, sample, options);
  } catch (const invalid_input&) {
    fault found = fault::current();
    found.text += ", to judge by a sample of rows that can be read only once";
    found.raise();
  }
}

/// Rows in a misleading order, as when they are sorted, defeat mini-batches. So a sample is kept too, and its
/// own clusters win if they are clearly better.
template <class T, cluster_kernels<T> K>
kmeans_model<T> fit_in_one_pass(table_parts<T, K>& table, const kmeans_options& asked) {
  const context<K>& where = table.where();
  kmeans_options exact = asked;
  exact.batch_size.reset();
  const index_t sample_rows =
      where.ranks.largest(std::max(std::min(table.part_rows(), index_t{1} << 18), 32 * asked.clusters));
  running_sample<T> sample(sample_rows, table.cols(),
                           substream(substream(asked.seed, spare_substream), where.ranks.rank()));
  running_centroids<T, K> running(exact);
  index_t positive_rows = 0;
  for_weighted_parts(table, asked.progress, "mini-batches",
                     [&](const table_part<T>& part, const weighting& weights) {
                       table_parts<T, K> alone({where.k}, part, {});
                       const cluster_parts rows(alone, reading_for(asked), {});
                       sample.add(rows);
                       running.add(rows, asked.batch_size);
                       positive_rows += weights.rows.positive;
                     });
  require_rows(table, {.rows = where.ranks.sum(positive_rows)});

  const weighted_rows<T> drawn = sample.finish();
  kmeans_model<T> model = fit_sample(where, drawn, exact);
  const auto measured = [&](const stored_matrix<T>& centroids, const weighted_rows<T>& rows) {
    kmeans_options unmoved = exact;
    unmoved.initial_centroids = starting_centroids(centroids.cref());
    unmoved.method = kmeans_method::lloyd;
    unmoved.max_iterations = 0;
    return fit_exactly(where, rows, unmoved);
  };
  if (const stored_matrix<T> centroids = running.finish(where); centroids.rows() > 0) {
    kmeans_model<T> by_batches = measured(centroids, drawn);
    // Allows for overfitting: centroids that were fitted to the sample score too well on it.
    const double margin = 1.02 + 4 * static_cast<double>(asked.clusters) / static_cast<double>(sample_rows);
    if (by_batches.inertia <= margin * model.inertia) model = std::move(by_batches);
  }

  model.sizes = stored_vector<index_t>::of(
      estimate_sizes(table.all_rows(), measured(model.centroids, sample.counted()).weights.values()));
  model.iterations = 1;
  model.converged = false;
  std::erase_if(model.warnings, [](const warning& one) { return one.kind == warning_kind::iteration_limit; });
  model.warnings.push_back({warning_kind::estimated,
                            concat("the rows were read only once, so the centroids are approximate, and the "
                                   "sizes and inertia are estimated from a sample of ",
                                   sample_rows * where.ranks.size(), " rows")});
  return model;
}

}  // namespace paraxis::detail
