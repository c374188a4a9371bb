#pragma once

#include <Eigen/Core>
#include <limits>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/kmeans/entry_points.hpp"

// The two halves of a step of k-means. Centroids are the rows of a matrix, and labels count from 0.
namespace paraxis {

/// What `assign_rows` found.
template <class T>
struct assignment {
  Eigen::VectorXi labels;       ///< Each row's nearest centroid, counting from 0.
  Eigen::VectorX<T> distances;  ///< Euclidean, from each row to its centroid.
};

/// The centroids after a step.
template <class T>
struct centroid_update {
  Eigen::MatrixX<T> centroids;  ///< The clusters' weighted means. An empty cluster keeps its centroid.
  Eigen::VectorXd weights;      ///< Each cluster's rows, or the sum of their weights.
};

namespace detail {

/// `move(centroids)` fills the moved centroids, and returns their weights.
template <class T, class Centroids, class Move>
centroid_update<T> moved_centroids(const Centroids& given, Move move) {
  centroid_update<T> update{eigen_matrix<Eigen::MatrixX<T>>(given.rows(), given.cols()), {}};
  update.weights = eigen_vector<double>(move(eigen_ref(update.centroids)));
  return update;
}

}  // namespace detail

/// For `x` of n x d and `centroids` of k x d, fills `labels` with each row's nearest centroid, and
/// `distances` with its Euclidean distance. Nearest means by the direct sum of squares in double, and the
/// first of equally near ones.
template <detail::any_backend Backend, detail::dense_or_sparse X, detail::matrix_input Centroids,
          detail::label_output Labels, detail::matrix_output Distances>
void assign_rows(const Backend& backend, const X& x, const Centroids& centroids, Labels&& labels,
                 Distances&& distances) {
  using T = detail::widened_scalar<X>;
  detail::assign_to_centroids(detail::executor_for(backend), detail::table_input<T, Backend>(x).table(),
                              detail::input<T, Backend>(centroids).ref(),
                              detail::labels_in<Backend>(labels, x.rows()),
                              detail::output<T, Backend>(distances));
}

/// Returns both.
template <detail::any_backend Backend, detail::dense_or_sparse X, detail::matrix_input Centroids>
assignment<detail::widened_scalar<X>> assign_rows(const Backend& backend, const X& x,
                                                  const Centroids& centroids) {
  using T = detail::widened_scalar<X>;
  assignment<T> result{detail::eigen_matrix<Eigen::VectorXi>(x.rows(), 1),
                       detail::eigen_matrix<Eigen::VectorX<T>>(x.rows(), 1)};
  assign_rows(backend, x, centroids, result.labels, result.distances);
  return result;
}

/// Moves each of the k x d centroids to the mean of the rows of `x`, n x d, that `labels` gives it. Those are
/// n values of `int`. Throws `invalid_input` for one that is not from 0 to k - 1.
template <detail::any_backend Backend, detail::dense_or_sparse X, detail::matrix_input Labels,
          detail::matrix_input Centroids>
centroid_update<detail::widened_scalar<X>> update_centroids(const Backend& backend, const X& x,
                                                            const Labels& labels, const Centroids& centroids,
                                                            const row_weights& weights = {}) {
  using T = detail::widened_scalar<X>;
  const detail::any_input<int, Backend> listed(labels);
  const auto column = listed.ref().cols == 1 ? listed.ref() : listed.ref().transposed();
  return detail::moved_centroids<T>(centroids, [&](const detail::matrix_ref<T>& moved) {
    return detail::move_to_means(detail::executor_for(backend),
                                 detail::table_input<T, Backend>(x).table(weights), column,
                                 detail::input<T, Backend>(centroids).ref(), moved);
  });
}

template <detail::any_backend Backend, detail::dense_or_sparse X, detail::matrix_input Centroids>
centroid_update<detail::widened_scalar<X>> update_centroids(const Backend& backend, const X& x,
                                                            const std::vector<int>& labels,
                                                            const Centroids& centroids,
                                                            const row_weights& weights = {}) {
  return update_centroids(backend, x, Eigen::VectorXi::Map(labels.data(), std::ssize(labels)), centroids,
                          weights);
}

/// `assign_rows` and `update_centroids` at once: fills the n `labels` from the given centroids, and returns
/// the moved ones.
template <detail::any_backend Backend, detail::dense_or_sparse X, detail::matrix_input Centroids,
          detail::label_output Labels>
centroid_update<detail::widened_scalar<X>> assign_and_update(const Backend& backend, const X& x,
                                                             const Centroids& centroids, Labels&& labels,
                                                             const row_weights& weights = {}) {
  using T = detail::widened_scalar<X>;
  return detail::moved_centroids<T>(centroids, [&](const detail::matrix_ref<T>& moved) {
    return detail::lloyd_step(
        detail::executor_for(backend), detail::table_input<T, Backend>(x).table(weights),
        detail::input<T, Backend>(centroids).ref(), detail::labels_in<Backend>(labels, x.rows()), moved);
  });
}

/// The n x k Euclidean distances from each row of `x`, n x d, to each of the k x d centroids.
template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_input Centroids,
          detail::matrix_output Out>
void centroid_distances(const Backend& backend, const X& x, const Centroids& centroids, Out&& out) {
  using T = detail::widened_scalar<X>;
  detail::measure_distances(detail::executor_for(backend), detail::table_input<T, Backend>(x).table(),
                            detail::input<T, Backend>(centroids).ref(), detail::output<T, Backend>(out));
}

template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_input Centroids>
Eigen::MatrixX<detail::widened_scalar<X>> centroid_distances(const Backend& backend, const X& x,
                                                             const Centroids& centroids) {
  auto result = detail::eigen_matrix<Eigen::MatrixX<detail::widened_scalar<X>>>(x.rows(), centroids.rows());
  centroid_distances(backend, x, centroids, result);
  return result;
}

}  // namespace paraxis
