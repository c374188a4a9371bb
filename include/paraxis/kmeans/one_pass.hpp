#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "paraxis/kmeans/fit.hpp"
#include "paraxis/kmeans/running_sample.hpp"

// k-means of more rows than memory holds, from one look at each.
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
    const buffer<int> labels = k.template allocate<int>(rows.part_rows(), 1);
    kmeans_options by_batches{.clusters = options_.clusters, .centroid = options_.centroid, .batch_size = 1};
    lloyd<T, K> iteration(rows, by_batches, labels.data());
    k.copy(eigen_ref(centroids_).read_only(), iteration.centroids());
    for (double& weight : weights_) weight *= rows.weight_scale();
    weights_ = iteration.absorb_rows(weights_, batch_size.value_or(rows.part_rows()));
    for (double& weight : weights_) weight /= rows.weight_scale();
    k.copy(iteration.centroids().read_only(), eigen_ref(centroids_));
  }

  /// Every rank's centroids, clustered in their turn. There are none if no rank could start.
  [[nodiscard]] Eigen::MatrixX<T> finish(const site<K>& where) const {
    if (where.ranks.is_alone() || where.ranks.all(weights_.empty())) return centroids_;
    const weighted_rows<T> own{eigen_ref(centroids_), packed_ref(weights_.data(), std::ssize(weights_), 1)};
    return fit_exactly(where, own, options_).centroids;
  }

 private:
  void start(const cluster_parts<T, K>& rows) {
    try {
      const kmeans_model<T> model = fit_rows(rows, options_, false);
      centroids_ = model.centroids;
      weights_.assign(model.weights.begin(), model.weights.end());
    } catch (const too_few_distinct_rows&) {  // NOLINT(bugprone-empty-catch): a later part may have enough.
    }
  }

  const kmeans_options& options_;
  Eigen::MatrixX<T> centroids_;
  std::vector<double> weights_;
};

/// Makes whole sizes, which add up to `rows`, in proportion to `shares`.
template <class T>
void estimate_sizes(kmeans_model<T>& model, index_t rows, const Eigen::VectorXd& shares) {
  const double factor = static_cast<double>(rows) / shares.sum();
  model.sizes =
      eigen_vector<index_t>(shares, [&](double share) { return std::max(std::round(share * factor), 1.0); });
  *std::max_element(model.sizes.begin(), model.sizes.end()) += rows - model.sizes.sum();
}

/// Rare rows may be missing from a sample, so its faults are not the table's.
template <class T, class K>
kmeans_model<T> fit_sample(const site<K>& where, const weighted_rows<T>& sample,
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
  const site<K>& where = table.where();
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
  const auto measured = [&](const Eigen::MatrixX<T>& centroids, const weighted_rows<T>& rows) {
    kmeans_options unmoved = exact;
    unmoved.initial_centroids = centroids;
    unmoved.max_iterations = 0;
    return fit_exactly(where, rows, unmoved);
  };
  if (const Eigen::MatrixX<T> centroids = running.finish(where); centroids.size() > 0) {
    kmeans_model<T> by_batches = measured(centroids, drawn);
    // A sample flatters the centroids that were fitted to it.
    const double margin = 1.02 + 4 * static_cast<double>(asked.clusters) / static_cast<double>(sample_rows);
    if (by_batches.inertia <= margin * model.inertia) model = std::move(by_batches);
  }

  estimate_sizes(model, table.all_rows(), measured(model.centroids, sample.counted()).weights);
  model.iterations = 1;
  model.converged = false;
  std::erase_if(model.warnings, [](const warning& one) { return one.kind == warning_kind::iteration_limit; });
  model.warnings.push_back({warning_kind::estimated,
                            concat("the rows were read only once, so the centroids are approximate, and the "
                                   "sizes and inertia are estimated from a sample of ",
                                   sample_rows * where.ranks.size(), " rows")});
  return model;
}

/// Exact wherever the rows can be held or read again, unless mini-batches are asked for.
template <class T, cluster_kernels<T> K>
kmeans_model<T> fit_kmeans(table_parts<T, K>& table, const kmeans_options& options, bool keeps_labels) {
  table.ranks().require_same([&] { return deciding_values(options); });
  if (options.initial_centroids) given_centroids<T>(options, table.cols());  // Refuses before a long pass.
  table.hold_if_it_fits({options.progress, "reading"});
  if (!table.ranks().all(options.batch_size ? table.is_in_one_piece() : table.can_be_read_again()))
    return fit_in_one_pass(table, options);
  return fit_rows(cluster_parts(table, reading_for(options), options.progress), options, keeps_labels);
}

}  // namespace paraxis::detail
