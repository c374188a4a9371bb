#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "paraxis/algorithms/kmeans_options.hpp"
#include "paraxis/algorithms/kmeans_seeding.hpp"
#include "paraxis/algorithms/lloyd.hpp"
#include "paraxis/core/stored_matrix.hpp"
#include "paraxis/core/warning.hpp"

// A whole fit: the table's checks, the starts, and the best one's results.
namespace paraxis::detail {

template <class T>
struct kmeans_model {
  Eigen::MatrixX<T> centroids;
  stored_matrix<int, Eigen::VectorXi> labels;
  Eigen::VectorX<index_t> sizes;
  Eigen::VectorXd weights;
  double inertia = 0;
  index_t iterations = 0;
  bool converged = false;
  std::vector<warning> warnings;
};

/// Readies the rows for this kind of centroid. Returns their mean column variance, as a squared distance.
template <class T, cluster_kernels<T> K>
double prepare_rows(const K& k, cluster_rows<T>& rows, const kmeans_options& options) {
  if (options.centroid != centroid_kind::spherical) {
    const double variance = rows.frame_by_columns(k, options.progress);
    if (options.centroid == centroid_kind::geometric) rows.use_logs(k);
    return variance;
  }

  const index_t cols = rows.table().cols();
  Eigen::RowVectorX<T> mean = Eigen::RowVectorX<T>::Zero(cols);
  rows.use_directions(k);
  rows.frame_by_points(k, eigen_ref(mean).read_only());
  const buffer<double> sums = k.template allocate<double>(1, cols + 1);
  k.sum_clusters(rows.table(), filled_vector(k, rows.table().rows(), 0).data(), sums.ref());
  const std::vector<double> totals = fetch(k, sums);
  for (index_t col = 0; col < cols; ++col) mean[col] = static_cast<T>(totals[col] / totals[cols]);
  rows.frame_by_points(k, eigen_ref(mean).read_only());
  const double variance = std::max(0.0, 1 - mean.template cast<double>().squaredNorm());
  return variance / static_cast<double>(cols);
}

template <class T>
Eigen::MatrixX<T> given_centroids(const kmeans_options& options, index_t cols) {
  Eigen::MatrixXd given = options.initial_centroids.values();
  require(given.cols() == cols, "the starting centroids have ", given.cols(), " columns, but the table has ",
          cols);
  for (index_t row = 0; options.centroid == centroid_kind::spherical && row < given.rows(); ++row) {
    const double length = given.row(row).stableNorm();
    require(length > 0, "starting centroid ", row, " (counting from 0) is all zeros, and has no direction");
    given.row(row) /= length;
  }
  Eigen::MatrixX<T> centroids = given.cast<T>();
  require_finite_centroids(eigen_ref(centroids).read_only(), "the starting centroids");
  return centroids;
}

/// Mini-batch starts are seeded from a sample, unless it has too few distinct rows.
template <class T, cluster_kernels<T> K>
void seed_start(const K& k, const cluster_table<T>& table, const kmeans_options& options,
                std::uint64_t stream, const matrix_ref<T>& seeds) {
  const stage seeding(options.progress, "seeding");
  const index_t batch = std::min(options.batch_size.value_or(table.rows()), table.rows());
  const index_t sampled = std::max({3 * batch, 16 * options.clusters, index_t{4096}});
  if (sampled < table.rows() && options.init != kmeans_init::random) {
    const row_sample<T> sample(k, table, sampled);
    const cluster_table<T> rows = sample.draw(k, substream(stream, spare_substream));
    const bool has_weight =
        rows.weights == nullptr ||
        first_outside(k, packed_ref(rows.weights, sampled, 1, row_major, K::on_device), nullptr, 0.0, 0.0);
    if (has_weight && !choose_seeds(k, rows, options.init, stream, seeds, seeding)) return;
  }
  if (const std::optional<index_t> distinct = choose_seeds(k, table, options.init, stream, seeds, seeding))
    throw too_few_distinct_rows(options.clusters, *distinct);
}

/// Parallel rows can differ by rounding once they are of length 1, and then pass for distinct. That shows
/// as centroids that coincide, although every row lies on one.
template <class T, cluster_kernels<T> K>
void require_distinct_directions(const K& k, const matrix_ref<const T>& resident,
                                 const lloyd_outcome& outcome) {
  const double rounding = std::max<double>(4 * std::numeric_limits<T>::epsilon(), 1e-12);
  const double weight = std::accumulate(outcome.weights.begin(), outcome.weights.end(), 0.0);
  if (outcome.inertia > weight * rounding * rounding) return;

  auto points = eigen_matrix<Eigen::MatrixX<T>>(resident.cols, resident.rows);
  k.copy(resident, eigen_ref(points).transposed());
  index_t distinct = 0;
  for (index_t i = 0; i < points.cols(); ++i) {
    const auto gaps = (points.leftCols(i).colwise() - points.col(i)).colwise().norm();
    if ((gaps.array() > static_cast<T>(rounding)).all()) ++distinct;
  }
  if (distinct < points.cols()) throw too_few_distinct_rows(points.cols(), distinct);
}

/// How many rows have each label, whatever their weights.
template <class T, cluster_kernels<T> K>
std::vector<double> count_labels(const K& k, const cluster_table<T>& table, const int* labels,
                                 index_t clusters) {
  cluster_table<T> column = table.block(0, 0, table.rows(), 1);
  column.weights = nullptr;
  const buffer<double> sums = k.template allocate<double>(clusters, 2);
  k.sum_clusters(column, labels, sums.ref());
  return download(k, sums.cref().middle_cols(1, 1));
}

template <class T>
void describe_outcome(kmeans_model<T>& model, const lloyd_outcome& outcome, const cluster_rows<T>& rows,
                      const kmeans_options& options) {
  const double weight_scale = rows.weights().scale;
  const double scale = rows.table().distance_scale();
  model.weights = eigen_vector<double>(outcome.weights) / weight_scale;
  model.inertia = std::ldexp(outcome.inertia, -std::ilogb(weight_scale) - 2 * std::ilogb(scale));
  model.iterations = outcome.status.steps;
  model.converged = outcome.status.state == lloyd_state::converged;
  if (!is_finite(model.inertia) ||
      (model.inertia < std::numeric_limits<double>::min() && outcome.inertia > 0))
    model.warnings.push_back({warning_kind::out_of_range, "the inertia is beyond the range of double"});
  if (!model.converged && !options.batch_size) {
    model.warnings.push_back(
        {warning_kind::iteration_limit,
         concat("the centroids were still moving at the limit of ", options.max_iterations,
                options.max_iterations == 1 ? " step" : " steps")});
  }
}

template <class T, cluster_kernels<T> K>
kmeans_model<T> fit_kmeans(const K& k, const matrix_ref<const T>& x, const weights_ref& weights,
                           const kmeans_options& options) {
  cluster_rows<T> rows(k, x, weights);
  const Eigen::MatrixX<T> given =
      options.initial_centroids ? given_centroids<T>(options, x.cols) : Eigen::MatrixX<T>();
  if (options.clusters > rows.weights().rows.positive)
    throw too_few_distinct_rows(options.clusters, rows.weights().rows.positive, true);
  const double variance = prepare_rows(k, rows, options);
  const cluster_table<T>& table = rows.table();

  kmeans_model<T> model{eigen_matrix<Eigen::MatrixX<T>>(options.clusters, x.cols), {k, x.rows, 1}};
  int* const labels = model.labels.ref().data;
  lloyd<T, K> iteration(k, table, options, options.tol * variance, labels);
  lloyd_outcome best;
  bool has_best_labels = false;
  const index_t starts = options.initial_centroids || options.clusters == 1 ? 1 : options.starts;
  for (index_t start = 0; start < starts; ++start) {
    const std::uint64_t stream = substream(options.seed, start);
    if (options.initial_centroids) {
      k.copy(eigen_ref(given), iteration.centroids());
    } else {
      seed_start(k, table, options, substream(stream, 0), iteration.centroids());
    }
    lloyd_outcome outcome = iteration.run(substream(stream, 1), {options.progress, "steps"});
    if (options.centroid == centroid_kind::spherical)
      require_distinct_directions(k, iteration.centroids().read_only(), outcome);
    // Starts that find the same clusters differ by rounding, which should not pick their numbering.
    has_best_labels = start == 0 || outcome.inertia < best.inertia * (1 - 1e-11);
    if (has_best_labels) {
      best = std::move(outcome);
      k.copy(iteration.centroids().read_only(), eigen_ref(model.centroids));
    }
    stage(options.progress, "starts").report(start + 1, starts);
  }
  if (!has_best_labels) {
    k.copy(eigen_ref(model.centroids).read_only(), iteration.centroids());
    iteration.label_rows();
  }

  model.sizes = eigen_vector<index_t>(
      table.weights != nullptr ? count_labels(k, table, labels, options.clusters) : best.weights);
  describe_outcome(model, best, rows, options);
  return model;
}

}  // namespace paraxis::detail
