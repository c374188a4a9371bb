#pragma once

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

}  // namespace paraxis::test
