#pragma once

#include <cstdint>

#include "paraxis/kmeans/options.hpp"
#include "support/matrices.hpp"

// k-means by plain loops in long double, and tables to try it on. Empty weights count every row once.
namespace paraxis::test {

/// n x k.
matrix plain_distances(const matrix& x, const matrix& centroids);

/// The first of equally near centroids, or -1 if none is at a finite distance.
Eigen::VectorXi plain_labels(const matrix& x, const matrix& centroids);

double plain_inertia(const matrix& x, const matrix& centroids, const Eigen::VectorXi& labels,
                     const vector& weights = {});

vector plain_cluster_weights(const Eigen::VectorXi& labels, index_t clusters, const vector& weights = {});

/// An empty cluster keeps its centroid.
matrix plain_centroids(const matrix& x, const Eigen::VectorXi& labels, matrix centroids,
                       const vector& weights = {}, centroid_kind kind = centroid_kind::mean);

/// The centroids after some steps, each of which rounds them to `T`.
template <class T>
matrix plain_lloyd(const matrix& x, matrix centroids, index_t steps, const vector& weights = {},
                   centroid_kind kind = centroid_kind::mean);

matrix unit_rows(const matrix& x);

/// Row i lies within `spread` of centre i mod `count` in each column. The centres are in [-1, 1).
matrix blobs(shape size, index_t count, double spread, std::uint64_t seed = 1);

/// Whether two rows share a label just where they share one of `count` blobs.
bool finds_blobs(const Eigen::VectorXi& labels, index_t count);

/// A table's size, and a number of clusters.
struct clustering_shape {
  shape size;
  index_t clusters;
};

std::ostream& operator<<(std::ostream& out, const clustering_shape& problem);

/// One or more for each way that a back end labels rows and sums clusters, and on both sides of its tiles'
/// edges.
inline constexpr clustering_shape clustering_shapes[] = {
    {{1, 1}, 1},     {{203, 1}, 5},    {{517, 2}, 3},    {{1031, 3}, 7},  {{389, 4}, 16},
    {{450, 5}, 1},   {{613, 8}, 3},    {{301, 9}, 33},   {{421, 15}, 4},  {{397, 17}, 16},
    {{263, 31}, 9},  {{259, 32}, 2},   {{331, 33}, 100}, {{211, 50}, 2},  {{229, 70}, 3},
    {{900, 3}, 600}, {{513, 16}, 129}, {{300, 97}, 5},   {{277, 130}, 70}};

}  // namespace paraxis::test
