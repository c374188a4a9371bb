#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "paraxis/kmeans.hpp"
#include "support/reference_kmeans.hpp"
#include "support/rig.hpp"

namespace paraxis::test {

template <class T, class Backend, class Space>
kmeans<T, Backend> clustered(const rig<T, Backend, Space>& on, const matrix& x, const kmeans_options& options,
                             const vector& weights = {}, layout how = {}) {
  return kmeans<T, Backend>(options, on.backend).fit(on.table(x, how).view(), weights_or_none(weights));
}

template <class T, class Backend>
matrix centroids_of(const kmeans<T, Backend>& model) {
  return model.centroids().template cast<double>();
}

/// Checks that the labels, inertia and sizes are those of the centroids, and that no cluster is empty.
template <class T, class Backend>
void check_agreement(const kmeans<T, Backend>& model, const matrix& x, const vector& weights = {}) {
  const matrix centroids = centroids_of(model);
  const Eigen::VectorXi labels = plain_labels(x, centroids);
  CHECK(equal(model.labels(), labels));
  CHECK(near(model.inertia(), plain_inertia(x, centroids, labels, weights), 0.0, sum_error(x.size())));
  CHECK(equal(model.sizes(), plain_cluster_weights(labels, centroids.rows())));
  CHECK(near(model.cluster_weights(), plain_cluster_weights(labels, centroids.rows(), weights), 0.0,
             sum_error(x.rows())));
  CHECK(model.cluster_weights().minCoeff() > 0);
}

/// As if it had been loaded, so its centroids may be anything.
template <class T, class Backend>
kmeans<T, Backend> model_with(const Backend& backend, const matrix& centroids,
                              centroid_kind kind = centroid_kind::mean) {
  detail::kmeans_model<T> parts{{centroids.rows(), centroids.cols()}};
  detail::for_each_stored(parts.centroids.ref(), [&](index_t row, index_t col) {
    parts.centroids.ref()(row, col) = static_cast<T>(centroids(row, col));
  });
  kmeans<T, Backend> model({.clusters = centroids.rows(), .centroid = kind}, backend);
  detail::facade_access::set_model(model, parts);
  return model;
}

inline nearest_centroids<double> plain_nearest(const matrix& x, const matrix& centroids, index_t m) {
  const matrix distances = plain_distances(x, centroids);
  nearest_centroids<double> expected{Eigen::MatrixXi(x.rows(), m), matrix(x.rows(), m)};
  std::vector<int> order(centroids.rows());
  for (index_t row = 0; row < x.rows(); ++row) {
    const vector own = distances.row(row);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [at = own.data()](int a, int b) { return at[a] < at[b]; });
    for (index_t place = 0; place < m; ++place) {
      expected.labels(row, place) = order[place];
      expected.distances(row, place) = own[order[place]];
    }
  }
  return expected;
}

}  // namespace paraxis::test
