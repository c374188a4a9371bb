#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/kmeans/best_start.hpp"
#include "paraxis/kmeans/capped/fit.hpp"
#include "paraxis/kmeans/model.hpp"
#include "paraxis/kmeans/options.hpp"

// A whole fit: the table's checks, the starts, and the best one's results.
namespace paraxis::detail {

inline row_reading reading_for(const kmeans_options& options) {
  if (options.centroid == centroid_kind::spherical) return row_reading::direction;
  return options.centroid == centroid_kind::geometric ? row_reading::logarithms : row_reading::plain;
}

/// Bytes for each row: a label, a weight, a length, a bound and distances; on a GPU also an FP16 copy and the
/// sort's buffers.
template <class K>
row_needs clustering_needs(index_t cols) {
  return {K::on_device ? 96 + 2 * static_cast<double>(round_up(cols, 64)) : 48, true};
}

/// How many of a table's rows have each label, whatever their weights.
template <class T, cluster_kernels<T> K>
std::vector<double> count_labels(const K& k, const cluster_table<T>& table, const int* labels,
                                 index_t clusters) {
  cluster_table<T> column = table.weights_alone();
  column.weights = nullptr;
  const buffer<double> sums = k.template allocate<double>(clusters, 2);
  sum_clusters(k, column, labels, sums.ref());
  return download(k, sums.cref().middle_cols(1, 1));
}

template <class T, class K>
void describe_outcome(kmeans_model<T>& model, const lloyd_outcome& outcome, const cluster_parts<T, K>& rows,
                      const kmeans_options& options) {
  const double weight_scale = rows.weight_scale();
  const double scale = rows.table().distance_scale();
  model.weights =
      stored_vector<double>::of(outcome.weights, [&](double weight) { return weight / weight_scale; });
  model.inertia = std::ldexp(outcome.inertia, -std::ilogb(weight_scale) - 2 * std::ilogb(scale));
  model.iterations = outcome.status.steps;
  model.converged = outcome.status.state == lloyd_state::converged;
  if (!is_finite(model.inertia) ||
      (model.inertia < std::numeric_limits<double>::min() && outcome.inertia > 0))
    model.warnings.push_back({warning_kind::out_of_range, "the inertia is beyond the range of double"});
  if (!model.converged) {
    model.warnings.push_back(
        {warning_kind::iteration_limit,
         concat("the centroids were still moving at the limit of ", options.max_iterations,
                options.max_iterations == 1 ? " step" : " steps")});
  }
}

/// Turns an uncapped model, with its labels, into a capped one. `centroids` are the same as its own, but
/// resident.
template <class T, class K>
void impose_cap(kmeans_model<T>& model, const lloyd_outcome& uncapped, const matrix_ref<T>& centroids,
                const cluster_parts<T, K>& rows, const kmeans_options& options) {
  if (std::ranges::max(model.sizes.values()) <= options.max_cluster_size.value_or(rows.all_rows())) return;
  const capped_outcome capped =
      fit_within_cap(rows, options, centroids, model.labels.cref(), uncapped.inertia);
  rows.k().copy(centroids.read_only(), model.centroids.ref());
  assign(rows.k(), capped.labels, model.labels.ref());
  model.sizes = stored_vector<index_t>::of(capped.sizes);
  model.warnings.clear();
  const lloyd_status status{capped.converged ? lloyd_state::converged : lloyd_state::running,
                            uncapped.status.steps + capped.steps};
  describe_outcome(model, {status, capped.inertia, capped.weights}, rows, options);
}

template <class T, class K>
kmeans_model<T> fit_rows(const cluster_parts<T, K>& rows, const kmeans_options& options,
                         label_request request = {}) {
  const K& k = rows.k();
  if (options.max_cluster_size) request.is_wanted = true;  // They cannot be worked out again.
  if (options.clusters > rows.positive_rows())
    throw too_few_distinct_rows(options.clusters, rows.positive_rows(), true);
  require_room_for(rows.all_rows(), options.clusters, options.max_cluster_size);
  const stored_vector<int> labels(k, rows.part_rows(), 1, request.allocator);
  lloyd<T, K> iteration(rows, options, labels.ref().data,
                        !uses_moving_averages(options, size_of_job(rows, options)));
  const lloyd_outcome best = run_starts(rows, options, iteration);

  kmeans_model<T> model{{options.clusters, rows.table().cols()}};
  k.copy(iteration.centroids().read_only(), model.centroids.ref());
  describe_outcome(model, best, rows, options);

  // With one part the labels are already there. With several they are gathered on the host.
  const bool gathers_labels = request.is_wanted && rows.own_rows() > labels.rows();
  model.has_labels = request.is_wanted;
  if (request.is_wanted)
    model.labels = gathers_labels ? stored_vector<int>(rows.own_rows(), 1, request.allocator) : labels;
  std::vector<double> sizes(options.clusters);
  if (rows.is_weighted() || gathers_labels) {
    iteration.with_labels([&](const cluster_part<T>& part) {
      const matrix_ref<const int> found = labels.ref().middle_rows(0, part.table.rows());
      if (gathers_labels) k.copy(found, model.labels.ref().middle_rows(part.first_row, found.rows));
      std::ranges::transform(sizes, count_labels(k, part.table, found.data, options.clusters), sizes.begin(),
                             std::plus());
    });
  }
  model.sizes =
      stored_vector<index_t>::of(rows.is_weighted() ? rows.ranks().sum(std::move(sizes)) : best.weights);
  if (options.max_cluster_size) impose_cap(model, best, iteration.centroids(), rows, options);
  return model;
}

/// For a matrix that fits the back end's memory.
template <class T, cluster_kernels<T> K>
kmeans_model<T> fit_exactly(const context<K>& where, const weighted_rows<T>& matrix,
                            const kmeans_options& options, const label_request& request = {}) {
  table_parts<T, K> table(where, matrix, {});
  return fit_rows(cluster_parts(table, reading_for(options), options.progress), options, request);
}

}  // namespace paraxis::detail
