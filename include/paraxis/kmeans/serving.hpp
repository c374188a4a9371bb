#pragma once

#include <algorithm>
#include <optional>

#include "paraxis/kmeans/model.hpp"
#include "paraxis/kmeans/nearest.hpp"
#include "paraxis/kmeans/prepared_centroids.hpp"

namespace paraxis::detail {

/// Answers a fitted model's questions about a matrix of rows. The model keeps its prepared centroids, so a
/// call on one row costs little more than reading them.
template <class T, cluster_kernels<T> K>
class centroid_server {
 public:
  centroid_server(const K& k, const kmeans_model<T>& model, const kmeans_options& options)
      : k_(k),
        by_direction_(options.centroid == centroid_kind::spherical),
        centroids_(model.prepared.on(k, model.centroids.cref(),
                                     by_direction_ ? std::optional(1.0) : std::nullopt)) {}

  void write_labels(const stored_rows<T>& x, const matrix_ref<int>& labels, const stage& stage) const {
    require_matching_columns(x, points());
    const vector_output<int> out(k_, labels, x.rows, "the labels");
    if (x.rows == 0) return;
    const cluster_rows<T> rows = framed(x);
    if (!repays_a_search(x)) {
      rank(rows, {packed_ref(out.data(), x.rows, 1, row_major, K::on_device)}, stage);
    } else {
      label_every_row(k_, rows, {points(), out.data()}, stage);
    }
    out.deliver(k_);
  }

  /// Each row's nearest centroids, as many as the labels have columns.
  void write_nearest(const stored_rows<T>& x, const ranking<T>& out, const stage& stage) const {
    require_matching_columns(x, points());
    require_shape(out.distances, x.rows, out.labels.cols, "the distances");
    require_apart(x, out.distances);
    if (x.rows == 0) return;
    if (out.labels.cols == 1 && x.sparse == nullptr && repays_a_search(x))
      return search_and_measure(x, out, stage);
    const staged_output<int> labels(k_, out.labels);
    const staged_output<T> distances(k_, out.distances);
    rank(framed(x), {labels.ref(), distances.ref()}, stage);
    labels.deliver(k_);
    distances.deliver(k_);
  }

  void write_distances(const stored_rows<T>& x, const matrix_ref<T>& out, const stage& stage) const {
    require_room_for_distances(x, points(), out);
    if (x.rows > 0) detail::write_distances(k_, framed(x), points(), out, stage);
  }

 private:
  [[nodiscard]] matrix_ref<const T> points() const { return centroids_.points(); }

  /// A search has a quicker filter than a ranking, but first lays the centroids out again.
  [[nodiscard]] bool repays_a_search(const stored_rows<T>& x) const {
    return x.sparse != nullptr || x.rows > std::min<index_t>(4 + points().rows * x.cols / 256, 64);
  }

  void search_and_measure(const stored_rows<T>& x, const ranking<T>& out, const stage& stage) const {
    const vector_output<int> labels(k_, out.labels, x.rows, "the labels");
    const vector_output<T> distances(k_, out.distances, x.rows, "the distances");
    const cluster_rows<T> rows = framed(x);
    label_every_row(k_, rows, {points(), labels.data()}, stage);
    write_own_distances(k_, rows.table(), points(), labels.data(), distances.data());
    const matrix_ref<const T> written =
        packed_ref<const T>(distances.data(), x.rows, 1, row_major, K::on_device);
    if (find_non_finite(k_, unmapped(written))) rows.template refuse_result<T>(k_);
    labels.deliver(k_);
    distances.deliver(k_);
  }

  [[nodiscard]] cluster_rows<T> framed(const stored_rows<T>& x) const {
    cluster_rows<T> rows(k_, x);
    if (by_direction_) rows.use_directions(k_);
    rows.frame_like(centroids_.frame());
    return rows;
  }

  void rank(const cluster_rows<T>& rows, const ranking<T>& out, const stage& stage) const {
    if (!rank_centroids(k_, rows.table(), centroids_.panels(), out, stage))
      rows.template refuse_result<T>(k_);
  }

  K k_;
  bool by_direction_;
  const prepared_centroids<T>& centroids_;
};

}  // namespace paraxis::detail
