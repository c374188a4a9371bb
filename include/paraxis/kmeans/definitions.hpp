#pragma once

#include <utility>
#include <vector>

#include "paraxis/data/map_parts.hpp"
#include "paraxis/data/second_output.hpp"
#include "paraxis/kmeans/entry_points.hpp"
#include "paraxis/kmeans/fit.hpp"
#include "paraxis/kmeans/nearest.hpp"
#include "paraxis/kmeans/one_pass.hpp"
#include "paraxis/kmeans/serving.hpp"

// Defines what entry_points.hpp declares.
namespace paraxis::detail {

template <class T, class K>
kmeans_model<T> fit_sparse_rows(const context<K>& where, const table_ref& x, const kmeans_options& options,
                                stored_vector<int>::allocator allocator) {
  where.ranks.require_same([&] { return serialize_options(options); });
  require(options.centroid != centroid_kind::geometric,
          "geometric centroids need positive values, and so cannot be those of a sparse table");
  require(!options.max_cluster_size, "max_cluster_size is not available for a sparse table");
  sparse_table_parts<T, K> table(where, x);
  require(!options.batch_size || table.is_in_one_piece(),
          "a batch size needs a sparse table that fits the memory budget");
  // Centroids are dense, so an empty column would cost every step as much as a full one.
  if (const auto narrow = options.initial_centroids ? std::nullopt : table.narrowed()) {
    kmeans_model<T> model = fit_sparse_rows<T>(where, {narrow->ref(), x.weights}, options, allocator);
    const stored_matrix<T> found = std::exchange(model.centroids, {options.clusters, table.cols()});
    narrow->widen(found.cref(), model.centroids.ref());
    return model;
  }
  return fit_rows(cluster_parts(table, reading_for(options), options.progress), options,
                  {table.is_in_one_piece() || where.memory_budget == 0, allocator});
}

template <class T, class K>
kmeans_model<T> fit_kmeans(const context<K>& where, const table_ref& x, const kmeans_options& options,
                           stored_vector<int>::allocator allocator) {
  if (x.sparse<T>() != nullptr) return fit_sparse_rows<T>(where, x, options, allocator);
  table_parts<T, K> table(where, x, clustering_needs<K>(cols_of<T>(x)));
  const label_request labels{
      x.source<T>() == nullptr && (table.is_in_one_piece() || where.memory_budget == 0), allocator};
  where.ranks.require_same([&] { return serialize_options(options); });
  // Refuses bad centroids before a long pass.
  if (options.initial_centroids && !table.is_whole()) given_centroids<T>(options, table.cols());
  table.hold_if_it_fits({options.progress, "reading"});
  if (!where.ranks.all(options.batch_size ? table.is_in_one_piece() : table.can_be_read_again())) {
    require(!options.max_cluster_size,
            "a cap on cluster size takes many passes, but these rows do not fit the memory budget, and ",
            options.batch_size ? "with a batch size they are" : "can be", " read only once");
    return fit_in_one_pass(table, options);
  }
  return fit_rows(cluster_parts(table, reading_for(options), options.progress), options, labels);
}

template <class T, class K>
void serve_labels(const context<K>& where, const table_ref& x, const kmeans_model<T>& model,
                  const kmeans_options& options, const row_output<int>& labels) {
  const centroid_server server(where.k, model, options);
  map_stored_rows<T>(where, x, labels, 1, clustering_needs<K>(cols_of<T>(x)), options.progress, "predict",
                     [&](const stored_rows<T>& rows, const matrix_ref<int>& out, const stage& stage) {
                       server.write_labels(rows, out, stage);
                     });
}

template <class T, class K>
void serve_nearest(const context<K>& where, const table_ref& x, const kmeans_model<T>& model,
                   const kmeans_options& options, index_t m, const row_output<int>& labels,
                   const row_output<T>& distances) {
  const centroid_server server(where.k, model, options);
  second_output<int> found(labels, rows_of<T>(x), m, "the labels");
  const double staged = K::on_device ? bytes_of<int>(1, m) + bytes_of<T>(1, m) : 0;
  map_stored_rows<T>(where, x, distances, m, {staged + sizeof(T), true}, options.progress, "nearest",
                     [&](const stored_rows<T>& rows, const matrix_ref<T>& out, const stage& stage) {
                       found.fill_next(rows.rows, [&](const matrix_ref<int>& next) {
                         server.write_nearest(rows, {next, out}, stage);
                       });
                     });
}

template <class T, class K>
void serve_distances(const context<K>& where, const table_ref& x, const kmeans_model<T>& model,
                     const kmeans_options& options, const row_output<T>& distances) {
  const centroid_server server(where.k, model, options);
  map_stored_rows<T>(where, x, distances, model.centroids.rows(), clustering_needs<K>(cols_of<T>(x)),
                     options.progress, "transform",
                     [&](const stored_rows<T>& rows, const matrix_ref<T>& out, const stage& stage) {
                       server.write_distances(rows, out, stage);
                     });
}

template <class T, class K>
void predict_labels(const context<K>& where, const table_ref& x, const matrix_ref<const T>& centroids,
                    const kmeans_options& options, const row_output<int>& labels) {
  const bool by_direction = options.centroid == centroid_kind::spherical;
  map_parts<T>(where, x, labels, 1, clustering_needs<K>(cols_of<T>(x)), options.progress, "predict",
               [&](const widening_ref<T>& rows, const matrix_ref<int>& out, const stage& stage) {
                 require_matching_columns(rows, centroids);
                 const vector_output<int> found(where.k, out, rows.rows, "the labels");
                 if (rows.rows == 0) return;
                 rows_and_centroids<T, K>(where.k, rows, centroids, {}, by_direction)
                     .assign(found.data(), nullptr, stage);
                 found.deliver(where.k);
               });
}

template <class T, class K>
void measure_distances(const K& k, const table_ref& x, const matrix_ref<const T>& centroids,
                       const matrix_ref<T>& distances) {
  map_parts<T, T>(context<K>{k}, x, distances, centroids.rows, clustering_needs<K>(cols_of<T>(x)), {}, {},
                  [&](const widening_ref<T>& rows, const matrix_ref<T>& out, const stage& stage) {
                    require_room_for_distances(rows, centroids, out);
                    if (rows.rows == 0) return;
                    const rows_and_centroids<T, K> given(k, rows, centroids);
                    write_distances(k, given.rows(), given.centroids().read_only(), out, stage);
                  });
}

template <class T, class K>
void assign_to_centroids(const K& k, const table_ref& table, const matrix_ref<const T>& centroids,
                         const matrix_ref<int>& labels, const matrix_ref<T>& distances) {
  const whole_rows<T> rows(k, table);
  const stored_rows<T> x = rows.ref();
  require_matching_columns(x, centroids);
  const vector_output nearest(k, labels, x.rows, "the labels");
  const vector_output roots(k, distances, x.rows, "the distances");
  if (x.rows == 0) return;

  const rows_and_centroids given(k, x, centroids);
  given.assign(nearest.data());
  write_own_distances(k, given.table(), given.centroids().read_only(), nearest.data(), roots.data());
  nearest.deliver(k);
  roots.deliver(k);
}

template <class T, class K>
std::vector<double> move_to_means(const K& k, const table_ref& table, const matrix_ref<const int>& labels,
                                  const matrix_ref<const T>& centroids, const matrix_ref<T>& moved) {
  const whole_rows<T> x(k, table);
  require_shape(labels, x.ref().rows, 1, "the labels");
  const rows_and_centroids given(k, x.ref(), centroids, table.weights);
  const buffer<int> members = packed_copy(k, labels);
  if (const auto row = first_unknown_label(k, given.table(), members.data(), centroids.rows))
    throw invalid_input(
        concat("the label of row ", *row, " (counting from 0) is not between 0 and ", centroids.rows - 1));
  return given.move_to_means(
      moved, [&](const matrix_ref<double>& sums) { sum_clusters(k, given.table(), members.data(), sums); });
}

template <class T, class K>
std::vector<double> lloyd_step(const K& k, const table_ref& table, const matrix_ref<const T>& centroids,
                               const matrix_ref<int>& labels, const matrix_ref<T>& moved) {
  const whole_rows<T> x(k, table);
  const vector_output nearest(k, labels, x.ref().rows, "the labels");
  const rows_and_centroids given(k, x.ref(), centroids, table.weights);
  std::vector<double> weights = given.move_to_means(
      moved, [&](const matrix_ref<double>& sums) { given.assign(nearest.data(), sums.data); });
  nearest.deliver(k);
  return weights;
}

}  // namespace paraxis::detail
