#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "paraxis/core/partition.hpp"
#include "paraxis/data/shape_checks.hpp"
#include "paraxis/data/vector_output.hpp"
#include "paraxis/kmeans/cluster_rows.hpp"
#include "paraxis/kmeans/options.hpp"
#include "paraxis/kmeans/seeding_tasks.hpp"

// Assignment of a table's rows to given centroids, shared by the public primitives and a fitted `kmeans`.
namespace paraxis::detail {

template <class T>
void require_matching_columns(const widening_ref<T>& x, const matrix_ref<const T>& centroids) {
  require(!centroids.empty() && centroids.rows <= most_clusters, "there cannot be ", centroids.rows,
          " centroids of ", centroids.cols, " columns");
  require_fitted_columns(x, centroids.cols, "the centroids have ");
}

template <class T>
void require_room_for_distances(const widening_ref<T>& x, const matrix_ref<const T>& centroids,
                                const matrix_ref<T>& out) {
  require_matching_columns(x, centroids);
  require_shape(out, x.rows, centroids.rows, "the output");
  require_apart(x, out);
}

template <class T, cluster_kernels<T> K>
std::optional<index_t> first_unknown_label(const K& k, const cluster_table<T>& table, const int* labels,
                                           index_t clusters) {
  return first_outside(k, packed_ref(labels, table.rows(), 1, row_major, K::on_device), table.weights, 0,
                       static_cast<int>(clusters - 1));
}

/// Runs one search, and refuses a row that it cannot label.
template <class T, cluster_kernels<T> K>
void label_every_row(const K& k, const cluster_rows<T>& rows, const nearest_job<T>& job, const stage& stage) {
  search_nearest(k, rows.table(), job.centroids.rows, false)->run(job, stage);
  if (first_unknown_label(k, rows.table(), job.labels, job.centroids.rows))
    rows.template refuse_result<double>(k);
}

/// Each row's distance to the point of its label. All is resident.
template <class T, cluster_kernels<T> K>
void write_own_distances(const K& k, const cluster_table<T>& table, const matrix_ref<const T>& points,
                         const int* labels, T* distances) {
  const buffer<double> squares = k.template allocate<double>(table.rows(), 1);
  measure_rows(k, table, points, labels, squares.data());
  k.for_entries(table.rows(), 1, take_roots<T>{squares.data(), table.distance_scale(), distances});
}

/// `point_distances`. That gives each row a lane, so a few rows change places with the points.
template <class T, cluster_kernels<T> K>
[[nodiscard]] bool distances_either_way(const K& k, const cluster_table<T>& table,
                                        const matrix_ref<const T>& points, const matrix_ref<T>& out) {
  constexpr index_t few = 32;
  if (table.is_sparse() || table.rows() >= std::min(few, points.rows))
    return point_distances(k, table, points, out);
  std::vector<index_t> every_row(table.rows());
  std::iota(every_row.begin(), every_row.end(), 0);
  const buffer<index_t> picks = upload(k, every_row);
  const buffer<T> rows = k.template allocate<T>(table.rows(), table.cols());
  k.for_entries(table.cols(), table.rows(), gather_rows<T>{table, picks.data(), rows.ref()});
  return point_distances(k, table.with_rows(points), rows.cref(), out.transposed());
}

/// Each row's distance to each resident point. `out` may be in any memory that the back end can reach.
template <class T, cluster_kernels<T> K>
void write_distances(const K& k, const cluster_rows<T>& rows, const matrix_ref<const T>& points,
                     const matrix_ref<T>& out, const stage& stage) {
  constexpr index_t entries_at_once = index_t{1} << 24;
  const partition blocks{out.rows, ceil_div(entries_at_once, out.cols)};
  for (index_t block = 0; block < blocks.count(); ++block) {
    stage.report(block, blocks.count());
    const staged_output<T> part(k, out.middle_rows(blocks.first(block), blocks.size(block)));
    if (!distances_either_way(k, rows.table().middle_rows(blocks.first(block), blocks.size(block)), points,
                              part.ref()))
      rows.template refuse_result<T>(k);
    part.deliver(k);
  }
  stage.report(1.0);
}

template <class T, cluster_kernels<T> K>
class rows_and_centroids {
 public:
  rows_and_centroids(const K& k, const stored_rows<T>& x, const matrix_ref<const T>& centroids,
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
    label_every_row(k_, rows_, {centroids_.cref(), labels, sums}, stage);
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
    if (first_outside(k_, every_sum, nullptr, -largest, largest)) rows_.template refuse_result<double>(k_);

    const buffer<T> previous = k_.template allocate<T>(points.rows, points.cols);
    const buffer<double> shifts = k_.template allocate<double>(points.rows, 1);
    k_.for_items(points.rows,
                 move_centroids<T>{table(), sums.cref(), points, previous.ref(), shifts.data(), false});
    k_.copy(points.read_only(), moved);
    std::vector<double> weights = download(k_, sums.cref().middle_cols(points.cols, 1));
    for (double& weight : weights) weight /= rows_.weights().scale;
    return weights;
  }

 private:
  K k_;
  cluster_rows<T> rows_;
  buffer<T> centroids_;
};

}  // namespace paraxis::detail
