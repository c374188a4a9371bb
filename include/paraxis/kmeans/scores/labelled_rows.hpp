#pragma once

#include <algorithm>
#include <vector>

#include "paraxis/data/table_ref.hpp"
#include "paraxis/kmeans/cluster_rows.hpp"
#include "paraxis/kmeans/scores/grouping.hpp"
#include "paraxis/kmeans/scores/tasks.hpp"

// What the scores of a clustering share.
namespace paraxis::detail {

/// Resident labels below `count`. Some of those clusters may be empty.
struct cluster_labels {
  const int* of_row = nullptr;
  index_t count = 0;
};

/// A resident copy of a caller's labels.
class numbered_labels {
 public:
  template <any_executor K>
  numbered_labels(const K& k, const matrix_ref<const int>& column, index_t rows) {
    require(column.rows == rows, "there are ", column.rows, " labels for ", rows, " rows");
    require(K::on_device || !column.on_device, "a CPU back end cannot read labels in device memory");
    k.require_placed(column);
    values_ = packed_copy(k, column);

    const row_chunks chunks(rows);
    const buffer<index_t> largest = k.template allocate<index_t>(chunks.count(), 1);
    k.for_items(chunks.count(), find_largest_label{chunks, values_.data(), largest.data()});
    count_ = std::ranges::max(fetch(k, largest)) + 1;
    if (count_ > std::min(rows, most_kept)) renumber(k);
  }

  [[nodiscard]] cluster_labels ref() const { return {values_.data(), count_}; }

 private:
  /// Each number up to the largest label costs a row of sums, whether it is used or not.
  static constexpr index_t most_kept = index_t{1} << 14;

  template <any_executor K>
  void renumber(const K& k) {
    std::vector<int> given(values_.rows());
    k.copy(values_.cref(), packed_ref(given.data(), values_.rows(), 1));
    const grouping groups = group_rows(given);
    k.copy(packed_ref(groups.of_row.data(), values_.rows(), 1), values_.ref());
    k.finish();
    count_ = groups.count();
  }

  buffer<int> values_;
  index_t count_ = 0;
};

/// Lets the kernels of k-means read resident doubles as they are.
class plain_table {
 public:
  template <any_executor K>
  plain_table(const K& k, const matrix_ref<const double>& values, const double* weights = nullptr)
      : zeros_(filled_vector(k, values.cols, 0.0)),
        table_{.values = values, .weights = weights, .centre = zeros_.data(), .base = zeros_.data()} {}

  [[nodiscard]] const cluster_table<double>& table() const { return table_; }

 private:
  buffer<double> zeros_;
  cluster_table<double> table_;
};

/// On the host, a row for each cluster: the weighted sums of its rows' summands, and then its weight.
template <class T, cluster_kernels<T> K>
buffer<double> totals_by_cluster(const K& k, const cluster_table<T>& table, const cluster_labels& labels) {
  const buffer<double> sums = k.template allocate<double>(labels.count, table.cols() + 1);
  sum_clusters(k, table, labels.of_row, sums.ref());
  buffer<double> totals = host_buffer<double>(sums.rows(), sums.cols());
  k.copy(sums.cref(), totals.ref());
  return totals;
}

/// A framed table, and where its clusters lie.
template <class T>
struct labelled_rows {
  template <cluster_kernels<T> K>
  labelled_rows(const K& k, const cluster_rows<T>& rows, const cluster_labels& clusters)
      : table(rows.table()), weighted(rows.weights()), labels(clusters) {
    const buffer<double> totals = totals_by_cluster(k, table, labels);
    means = host_buffer<double>(labels.count, table.cols());
    for (index_t cluster = 0; cluster < labels.count; ++cluster) {
      const double weight = weights.emplace_back(totals.ref()(cluster, table.cols()));
      for (index_t col = 0; col < table.cols(); ++col)
        means.ref()(cluster, col) =
            weight == 0 ? 0 : totals.ref()(cluster, col) / weight * table.distance_scale();
      if (weight != 0) occupied.push_back(cluster);
    }
  }

  const cluster_table<T>& table;
  const weighting& weighted;
  cluster_labels labels;
  std::vector<double> weights;    ///< Each cluster's, in the table's scale.
  buffer<double> means;           ///< On the host, in the units of `position_of`.
  std::vector<index_t> occupied;  ///< The clusters of positive weight.
};

/// Calls `body(first, distances)` with the distances from all the packed points to a block of them, from
/// `first` on. A block is narrow enough that a matrix of `height` rows for it is small too.
template <cluster_kernels<double> K, class Body>
void for_distance_blocks(const K& k, const matrix_ref<const double>& points, index_t height,
                         const stage& stage, Body body) {
  constexpr index_t entries_at_once = index_t{1} << (K::on_device ? 24 : 20);
  const index_t step =
      std::min(points.rows, round_up(ceil_div(entries_at_once, std::max(points.rows, height)), 8));
  const plain_table all(k, points);
  const buffer<double> scratch = k.template allocate<double>(points.rows, step);
  for (index_t first = 0; first < points.rows; first += step) {
    stage.report(first, points.rows);
    const index_t count = std::min(step, points.rows - first);
    const matrix_ref<double> distances =
        packed_ref(scratch.data(), points.rows, count, row_major, K::on_device);
    require(point_distances(k, all.table(), points.middle_rows(first, count), distances),
            "the distances overflow double");
    body(first, distances.read_only());
  }
  stage.report(1.0);
}

/// Checks a caller's table and labels, and returns `score(rows)`.
template <class T, cluster_kernels<T> K, class Score>
double score_labels(const K& k, const table_ref& table, const matrix_ref<const int>& labels,
                    const progress_callback& progress, Score score) {
  const widening_ref<T> x = table.widening<T>();
  cluster_rows<T> rows(k, x, table.weights);
  const numbered_labels numbered(k, labels, x.rows);
  rows.frame_by_columns(k, progress);
  const labelled_rows<T> labelled(k, rows, numbered.ref());
  require(labelled.occupied.size() > 1, "a score needs at least 2 clusters, but every row",
          rows.weights().rows.positive < x.rows ? " of positive weight" : "", " has the same label");
  return score(labelled);
}

}  // namespace paraxis::detail
