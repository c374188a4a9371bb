#include "support/reference_kmeans.hpp"

#include <cmath>
#include <set>
#include <vector>

namespace paraxis::test {
namespace {

long double squared_distance(const matrix& x, index_t row, const matrix& centroids, index_t cluster) {
  long double sum = 0;
  for (index_t col = 0; col < x.cols(); ++col) {
    const long double gap = static_cast<long double>(x(row, col)) - centroids(cluster, col);
    sum += gap * gap;
  }
  return sum;
}

double weight_of(const vector& weights, index_t row) {
  return weights.size() == 0 ? 1 : weights[row];
}

}  // namespace

matrix plain_distances(const matrix& x, const matrix& centroids) {
  return matrix::NullaryExpr(x.rows(), centroids.rows(), [&](index_t row, index_t cluster) {
    return static_cast<double>(std::sqrt(squared_distance(x, row, centroids, cluster)));
  });
}

Eigen::VectorXi plain_labels(const matrix& x, const matrix& centroids) {
  Eigen::VectorXi labels = Eigen::VectorXi::Constant(x.rows(), -1);
  for (index_t row = 0; row < x.rows(); ++row) {
    long double least = infinity;
    for (int cluster = 0; cluster < centroids.rows(); ++cluster) {
      if (const long double square = squared_distance(x, row, centroids, cluster); square < least) {
        least = square;
        labels[row] = cluster;
      }
    }
  }
  return labels;
}

double plain_inertia(const matrix& x, const matrix& centroids, const Eigen::VectorXi& labels,
                     const vector& weights) {
  long double sum = 0;
  for (index_t row = 0; row < x.rows(); ++row) {
    if (weight_of(weights, row) > 0)
      sum += weight_of(weights, row) * squared_distance(x, row, centroids, labels[row]);
  }
  return static_cast<double>(sum);
}

vector plain_cluster_weights(const Eigen::VectorXi& labels, index_t clusters, const vector& weights) {
  vector totals = vector::Zero(clusters);
  for (index_t row = 0; row < labels.size(); ++row) {
    if (labels[row] >= 0) totals[labels[row]] += weight_of(weights, row);
  }
  return totals;
}

matrix plain_centroids(const matrix& x, const Eigen::VectorXi& labels, matrix centroids,
                       const vector& weights, centroid_kind kind) {
  const bool takes_logs = kind == centroid_kind::geometric;
  const vector totals = plain_cluster_weights(labels, centroids.rows(), weights);
  for (index_t col = 0; col < x.cols(); ++col) {
    std::vector<long double> sums(centroids.rows());
    for (index_t row = 0; row < x.rows(); ++row) {
      const long double value = x(row, col);
      if (weight_of(weights, row) > 0)
        sums[labels[row]] += weight_of(weights, row) * (takes_logs ? std::log(value) : value);
    }
    for (index_t cluster = 0; cluster < centroids.rows(); ++cluster) {
      if (totals[cluster] == 0) continue;
      const long double mean = sums[cluster] / totals[cluster];
      centroids(cluster, col) = static_cast<double>(takes_logs ? std::exp(mean) : mean);
    }
  }
  return kind == centroid_kind::spherical ? unit_rows(centroids) : centroids;
}

template <class T>
matrix plain_lloyd(const matrix& x, matrix centroids, index_t steps, const vector& weights,
                   centroid_kind kind) {
  for (index_t step = 0; step < steps; ++step)
    centroids = rounded<T>(plain_centroids(x, plain_labels(x, centroids), centroids, weights, kind));
  return centroids;
}

template matrix plain_lloyd<float>(const matrix&, matrix, index_t, const vector&, centroid_kind);
template matrix plain_lloyd<double>(const matrix&, matrix, index_t, const vector&, centroid_kind);

matrix unit_rows(const matrix& x) {
  return x.rowwise().normalized();
}

matrix blobs(shape size, index_t count, double spread, std::uint64_t seed) {
  const matrix centres = random_matrix({count, size.cols}, seed + 1000);
  matrix x = affine(random_matrix(size, seed), spread);
  for (index_t row = 0; row < size.rows; ++row) x.row(row) += centres.row(row % count);
  return x;
}

bool finds_blobs(const Eigen::VectorXi& labels, index_t count) {
  const index_t later = labels.size() - count;
  return labels.head(later) == labels.tail(later) &&
         std::ssize(std::set(labels.begin(), labels.end())) == count;
}

std::ostream& operator<<(std::ostream& out, const clustering_shape& problem) {
  return out << problem.size << " into " << problem.clusters;
}

}  // namespace paraxis::test
