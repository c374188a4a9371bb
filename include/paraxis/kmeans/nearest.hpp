#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "paraxis/data/shape_checks.hpp"
#include "paraxis/data/vector_output.hpp"
#include "paraxis/kmeans/cluster_rows.hpp"
#include "paraxis/kmeans/options.hpp"

// Assignment of a table's rows to given centroids, shared by the public primitives and a fitted `kmeans`.
namespace paraxis::detail {

template <class T>
void require_matching_columns(const widening_ref<T>& x, const matrix_ref<const T>& centroids) {
  require(!centroids.empty() && centroids.rows <= most_clusters, "there cannot be ", centroids.rows,
          " centroids of ", centroids.cols, " columns");
  require_fitted_columns(x, centroids.cols, "the centroids have ");
}

template <class T, cluster_kernels<T> K>
class rows_and_centroids {
 public:
  rows_and_centroids(const K& k, const widening_ref<T>& x, const matrix_ref<const T>& centroids,
                     const weights_ref& weights = {}, bool by_direction = false)
      : k_(k), rows_(k, x, weights) {
    require_matching_columns(x, centroids);
    centroids_ = packed_copy(k, centroids);
    const std::vector<T> fetched =
        centroids.on_device ? detail::on_host(k, centroids_.cref()) : std::vector<T>();
    const matrix_ref<const T> on_host =
        centroids.on_device ? packed_ref(fetched.data(), centroids.rows, centroids.cols) : centroids;
    require_finite_centroids(on_host, "the centroids");
    if (by_direction) rows_.use_directions(k);
    rows_.frame_by_points(k, on_host);
    k.finish();
  }

  [[nodiscard]] const cluster_rows<T>& rows() const { return rows_; }
  [[nodiscard]] const cluster_table<T>& table() const { return rows_.table(); }
  [[nodiscard]] matrix_ref<T> centroids() const { return centroids_.ref(); }

  void assign(int* labels, double* sums = nullptr, const stage& stage = {}) const {
    search_nearest(k_, table(), centroids_.rows(), false)->run({centroids_.cref(), labels, sums}, stage);
    if (first_unknown_label(labels)) throw_non_finite<double>(k_, rows_.counted_values());
  }

  [[nodiscard]] std::optional<index_t> first_unknown_label(const int* labels) const {
    return first_outside(k_, packed_ref(labels, table().rows(), 1, row_major, K::on_device), table().weights,
                         0, static_cast<int>(centroids_.rows() - 1));
  }

  /// `fill_sums(sums)` runs the pass over the table. Returns the clusters' weights.
  template <class FillSums>
  std::vector<double> move_to_means(const matrix_ref<T>& moved, FillSums fill_sums) const {
    const matrix_ref<T> points = centroids();
    const buffer<double> sums = k_.template allocate<double>(points.rows, points.cols + 1);
    fill_sums(sums.ref());
    constexpr double largest = std::numeric_limits<double>::max();
    const auto every_sum =
        packed_ref<const double>(sums.data(), sums.rows() * sums.cols(), 1, row_major, K::on_device);
    if (first_outside(k_, every_sum, nullptr, -largest, largest))
      throw_non_finite<double>(k_, rows_.counted_values());

    const buffer<T> previous = k_.template allocate<T>(points.rows, points.cols);
    const buffer<double> shifts = k_.template allocate<double>(points.rows, 1);
    k_.for_items(points.rows,
                 move_centroids<T>{table(), sums.cref(), points, previous.ref(), shifts.data(), false});
    k_.copy(points.read_only(), moved);
    std::vector<double> weights = download(k_, sums.cref().middle_cols(points.cols, 1));
    for (double& weight : weights) weight /= rows_.weights().scale;
    return weights;
  }

  /// `out` may be in any memory that the back end can reach.
  void write_distances(const matrix_ref<T>& out, const stage& stage = {}) const {
    constexpr index_t entries_at_once = index_t{1} << 24;
    const index_t step = std::min(out.rows, ceil_div(entries_at_once, out.cols));
    const bool is_resident = out.on_device == K::on_device;
    k_.require_placed(out.read_only());
    const buffer<T> staging = is_resident ? buffer<T>() : k_.template allocate<T>(step, out.cols);
    for (index_t first = 0; first < out.rows; first += step) {
      stage.report(first, out.rows);
      const matrix_ref<T> part = out.middle_rows(first, std::min(step, out.rows - first));
      const matrix_ref<T> target = is_resident
                                       ? part
                                       : packed_ref(staging.data(), part.rows, part.cols,
                                                    part.is_row_major() ? row_major : column_major, true);
      if (!point_distances(k_, table().middle_rows(first, part.rows), centroids_.cref(), target))
        throw_non_finite<T>(k_, rows_.counted_values());
      if (!is_resident) k_.copy(target.read_only(), part);
    }
    stage.report(1.0);
  }

 private:
  K k_;
  cluster_rows<T> rows_;
  buffer<T> centroids_;
};

/// Fills `labels` with each row's nearest centroid.
template <class T, cluster_kernels<T> K>
void write_labels(const K& k, const widening_ref<T>& x, const matrix_ref<const T>& centroids,
                  const matrix_ref<int>& labels, bool by_direction, const stage& stage) {
  require_matching_columns(x, centroids);
  const vector_output<int> out(k, labels, x.rows, "the labels");
  if (x.rows == 0) return;
  rows_and_centroids<T, K>(k, x, centroids, {}, by_direction).assign(out.data(), nullptr, stage);
  out.deliver(k);
}

/// Fills `out` with each row's distance to each centroid.
template <class T, cluster_kernels<T> K>
void write_centroid_distances(const K& k, const widening_ref<T>& x, const matrix_ref<const T>& centroids,
                              const matrix_ref<T>& out, bool by_direction, const stage& stage) {
  require_matching_columns(x, centroids);
  require_shape(out, x.rows, centroids.rows, "the output");
  require_apart(x, out);
  if (x.rows > 0) rows_and_centroids<T, K>(k, x, centroids, {}, by_direction).write_distances(out, stage);
}

}  // namespace paraxis::detail
