#pragma once

#include <Eigen/Core>
#include <limits>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/kmeans/nearest.hpp"

// The two halves of a step of k-means. Centroids are the rows of a matrix, and labels count from 0.
namespace paraxis {

template <class T>
struct assignment {
  Eigen::VectorXi labels;
  Eigen::VectorX<T> distances;  ///< Euclidean, from each row to its centroid.
};

template <class T>
struct centroid_update {
  Eigen::MatrixX<T> centroids;  ///< The clusters' weighted means. An empty cluster keeps its centroid.
  Eigen::VectorXd weights;      ///< Each cluster's rows, or the sum of their weights.
};

namespace detail {

/// `fill_sums(sums)` runs the pass over the table.
template <class T, class K, class FillSums>
centroid_update<T> moved_centroids(const K& k, const rows_and_centroids<T, K>& given, FillSums fill_sums) {
  const matrix_ref<T> centroids = given.centroids();
  const buffer<double> sums = k.template allocate<double>(centroids.rows, centroids.cols + 1);
  fill_sums(sums.ref());
  constexpr double largest = std::numeric_limits<double>::max();
  const auto every_sum =
      packed_ref<const double>(sums.data(), sums.rows() * sums.cols(), 1, row_major, K::on_device);
  if (first_outside(k, every_sum, nullptr, -largest, largest))
    throw_non_finite<double>(k, given.rows().counted_values());

  const buffer<T> previous = k.template allocate<T>(centroids.rows, centroids.cols);
  const buffer<double> shifts = k.template allocate<double>(centroids.rows, 1);
  k.for_items(centroids.rows,
              move_centroids<T>{given.table(), sums.cref(), centroids, previous.ref(), shifts.data(), false});
  const std::vector<double> weights = download(k, sums.cref().middle_cols(centroids.cols, 1));
  centroid_update<T> update{eigen_matrix<Eigen::MatrixX<T>>(centroids.rows, centroids.cols),
                            eigen_vector<double>(weights) / given.rows().weights().scale};
  k.copy(centroids.read_only(), eigen_ref(update.centroids));
  return update;
}

}  // namespace detail

/// Fills a vector of `int` with each row's nearest centroid, and another with its distance. Nearest means by
/// the direct sum of squares in double, and the first of equally near ones.
template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_input Centroids,
          detail::matrix_output Labels, detail::matrix_output Distances>
void assign_rows(const Backend& backend, const X& x, const Centroids& centroids, Labels&& labels,
                 Distances&& distances) {
  using T = detail::scalar_of<X>;
  const detail::input<T, Backend> table(x);
  const detail::input<T, Backend> points(centroids);
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  detail::require_matching_columns(table.ref(), points.ref());
  const detail::vector_output nearest(k, detail::output<int, Backend>(labels), x.rows(), "the labels");
  const detail::vector_output roots(k, detail::output<T, Backend>(distances), x.rows(), "the distances");
  if (x.rows() == 0) return;

  const detail::rows_and_centroids given(k, table.ref(), points.ref());
  given.assign(nearest.data());
  const auto squares = k.template allocate<double>(x.rows(), 1);
  k.measure_rows(given.table(), given.centroids().read_only(), nearest.data(), squares.data());
  k.for_entries(x.rows(), 1,
                detail::take_roots<T>{squares.data(), given.table().distance_scale(), roots.data()});
  nearest.deliver(k);
  roots.deliver(k);
}

template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_input Centroids>
assignment<detail::scalar_of<X>> assign_rows(const Backend& backend, const X& x, const Centroids& centroids) {
  using T = detail::scalar_of<X>;
  assignment<T> result{detail::eigen_matrix<Eigen::VectorXi>(x.rows(), 1),
                       detail::eigen_matrix<Eigen::VectorX<T>>(x.rows(), 1)};
  assign_rows(backend, x, centroids, result.labels, result.distances);
  return result;
}

/// Moves each centroid to the mean of the rows that `labels`, a vector of `int`, gives it.
template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_input Labels,
          detail::matrix_input Centroids>
centroid_update<detail::scalar_of<X>> update_centroids(const Backend& backend, const X& x,
                                                       const Labels& labels, const Centroids& centroids,
                                                       const row_weights& weights = {}) {
  using T = detail::scalar_of<X>;
  const detail::input<T, Backend> table(x);
  const detail::any_input<int, Backend> listed(labels);
  const auto column = listed.ref().cols == 1 ? listed.ref() : listed.ref().transposed();
  detail::require_shape(column, x.rows(), 1, "the labels");
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const detail::rows_and_centroids given(k, table.ref(), detail::input<T, Backend>(centroids).ref(),
                                         detail::ref_of(weights));
  const auto members = detail::packed_copy(k, column);
  if (const auto row = given.first_unknown_label(members.data())) {
    throw invalid_input(detail::concat("the label of row ", *row, " (counting from 0) is not between 0 and ",
                                       centroids.rows() - 1));
  }
  return detail::moved_centroids(k, given, [&](const detail::matrix_ref<double>& sums) {
    k.sum_clusters(given.table(), members.data(), sums);
  });
}

template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_input Centroids>
centroid_update<detail::scalar_of<X>> update_centroids(const Backend& backend, const X& x,
                                                       const std::vector<int>& labels,
                                                       const Centroids& centroids,
                                                       const row_weights& weights = {}) {
  return update_centroids(backend, x, Eigen::VectorXi::Map(labels.data(), std::ssize(labels)), centroids,
                          weights);
}

/// Both at once: fills `labels` from the given centroids, and returns the moved ones.
template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_input Centroids,
          detail::matrix_output Labels>
centroid_update<detail::scalar_of<X>> assign_and_update(const Backend& backend, const X& x,
                                                        const Centroids& centroids, Labels&& labels,
                                                        const row_weights& weights = {}) {
  using T = detail::scalar_of<X>;
  const detail::input<T, Backend> table(x);
  const auto k = detail::backend_traits<Backend>::kernels(backend);
  const detail::vector_output nearest(k, detail::output<int, Backend>(labels), x.rows(), "the labels");
  const detail::rows_and_centroids given(k, table.ref(), detail::input<T, Backend>(centroids).ref(),
                                         detail::ref_of(weights));
  centroid_update<T> update = detail::moved_centroids(
      k, given, [&](const detail::matrix_ref<double>& sums) { given.assign(nearest.data(), sums.data); });
  nearest.deliver(k);
  return update;
}

/// Fills `out`, n x k, with each row's Euclidean distance to each centroid.
template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_input Centroids,
          detail::matrix_output Out>
void centroid_distances(const Backend& backend, const X& x, const Centroids& centroids, Out&& out) {
  using input = detail::input<detail::scalar_of<X>, Backend>;
  detail::write_distances(detail::backend_traits<Backend>::kernels(backend), input(x).ref(),
                          input(centroids).ref(), detail::output<detail::scalar_of<X>, Backend>(out), false,
                          {});
}

template <detail::any_backend Backend, detail::matrix_input X, detail::matrix_input Centroids>
Eigen::MatrixX<detail::scalar_of<X>> centroid_distances(const Backend& backend, const X& x,
                                                        const Centroids& centroids) {
  auto result = detail::eigen_matrix<Eigen::MatrixX<detail::scalar_of<X>>>(x.rows(), centroids.rows());
  centroid_distances(backend, x, centroids, result);
  return result;
}

}  // namespace paraxis
