#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "paraxis/core/partition.hpp"
#include "paraxis/kmeans/first_outside.hpp"
#include "paraxis/kmeans/sparse/kernels.hpp"
#include "paraxis/kmeans/sparse/tasks.hpp"

// Defines `sparse_clustering`.
namespace paraxis::detail {

template <class T, class K>
buffer<measured_point<T>> measured_points(const K& k, const cluster_table<T>& frame,
                                          const matrix_ref<const T>& points) {
  buffer<measured_point<T>> measured = k.template allocate<measured_point<T>>(points.rows, 1);
  k.for_items(points.rows, measure_points<T>{frame, points, measured.data()});
  return measured;
}

/// Estimates sparse rows' distances to a number of points, a bounded block of rows at a time.
template <class T, class P, class K>
class distance_estimator {
 public:
  distance_estimator(const K& k, index_t cols, index_t points)
      : k_(k),
        panel_(k.template allocate<P>(cols, round_up(points, row_products<P>::line))),
        point_squares_(k.template allocate<double>(points, 1)) {}

  /// Calls `use(first_row, estimates)` on each block. A block starts at a multiple of `unit`.
  template <class Use>
  void for_blocks(const cluster_table<T>& table, const matrix_ref<const T>& points, index_t unit,
                  const stage& stage, Use use) {
    constexpr index_t most_products = index_t{1} << (K::on_device ? 23 : 20);
    const index_t height = std::min(round_up(ceil_div(most_products, panel_.cols()), unit), table.rows());
    if (products_.rows() < height) {
      products_ = k_.template allocate<P>(height, panel_.cols());
      squares_ = k_.template allocate<double>(height, 1);
    }
    const buffer<measured_point<T>> measured = measured_points(k_, table, points);
    k_.for_entries(panel_.cols(), panel_.rows(), fill_panel<T, P>{table, points, panel_.ref()});
    k_.for_items(points.rows, square_points<T, P>{table, points, point_squares_.data()});

    const row_products<P> job{panel_.cref(), points.rows, products_.ref(), squares_.data()};
    const partition blocks{table.rows(), height};
    for (index_t block = 0; block < blocks.count(); ++block) {
      stage.report(block, blocks.count());
      const cluster_table<T> rows = table.middle_rows(blocks.first(block), blocks.size(block));
      multiply_rows(k_, rows, job);
      use(blocks.first(block), distance_estimates<T, P>{job, rows, measured.data(), point_squares_.data()});
    }
    stage.report(1.0);
  }

 private:
  K k_;  ///< First, since the others' memory is freed in the order of its stream.
  buffer<P> panel_;
  buffer<double> point_squares_;
  buffer<P> products_;
  buffer<double> squares_;
};

template <class T, class K>
class sparse_search final : public nearest_search<T> {
 public:
  sparse_search(const K& k, const cluster_table<T>& table, index_t clusters)
      : k_(k), table_(table), estimator_(k, table.cols(), clusters) {}

  void run(const nearest_job<T>& job, const stage& stage) override {
    estimator_.for_blocks(table_, job.centroids, 1, stage, [&](index_t first, const auto& rows) {
      k_.for_items(rows.table.rows(), label_by_estimates<T>{rows, job.labels + first});
    });
    if (job.sums == nullptr) return;
    sum_sparse_clusters(k_, table_, job.labels,
                        packed_ref(job.sums, job.centroids.rows, table_.cols() + 1, row_major, K::on_device));
  }

  bool take_rows(const cluster_table<T>& table) override {
    table_ = table;
    return true;
  }

  [[nodiscard]] bool always_writes_labels() const override { return true; }

 private:
  K k_;
  cluster_table<T> table_;
  distance_estimator<T, float, K> estimator_;
};

template <class T, class K>
std::unique_ptr<nearest_search<T>> sparse_clustering<T, K>::search_nearest(const K& k,
                                                                           const cluster_table<T>& table,
                                                                           index_t clusters) {
  return std::make_unique<sparse_search<T, K>>(k, table, clusters);
}

template <class T, class K>
double sparse_clustering<T, K>::measure_rows(const K& k, const cluster_table<T>& table,
                                             const matrix_ref<const T>& points, const int* labels,
                                             double* squares) {  // NOLINT(readability-non-const-parameter)
  const buffer<double> room = k.template allocate<double>(squares == nullptr ? table.rows() : 0, 1);
  if (squares == nullptr) squares = room.data();
  k.for_items(table.rows(),
              measure_entries<T>{table, measured_points(k, table, points).data(), labels, squares});
  const row_chunks chunks(table.rows());
  const buffer<double> totals = k.template allocate<double>(chunks.count(), 1);
  k.for_items(chunks.count(), weigh_chunks{chunks, {table.weights, squares}, totals.data()});
  const std::vector<double> fetched = fetch(k, totals);
  return std::accumulate(fetched.begin(), fetched.end(), 0.0);
}

template <class T, class K>
bool sparse_clustering<T, K>::point_distances(const K& k, const cluster_table<T>& table,
                                              const matrix_ref<const T>& points, const matrix_ref<T>& out) {
  const buffer<int> faults = k.template allocate<int>(table.rows(), 1);
  distance_estimator<T, double, K>(k, table.cols(), points.rows)
      .for_blocks(table, points, 1, {}, [&](index_t first, const auto& rows) {
        const index_t count = rows.table.rows();
        k.for_items(count, root_estimates<T>{rows, out.middle_rows(first, count), faults.data() + first});
      });
  return !first_outside(k, faults.cref(), nullptr, 0, 0);
}

template <class T, class K>
bool sparse_clustering<T, K>::rank_centroids(const K& k, const cluster_table<T>& table,
                                             const matrix_ref<const T>& points, const ranking<T>& out,
                                             const stage& stage) {
  const buffer<int> faults = k.template allocate<int>(table.rows(), 1);
  distance_estimator<T, float, K>(k, table.cols(), points.rows)
      .for_blocks(table, points, 1, stage, [&](index_t first, const auto& rows) {
        const index_t count = rows.table.rows();
        k.for_items(count, rank_by_estimates<T>{rows, out.middle_rows(first, count), faults.data() + first});
      });
  return !first_outside(k, faults.cref(), nullptr, 0, 0);
}

template <class T, class K>
void sparse_clustering<T, K>::try_seeds(const K& k, const cluster_table<T>& table,
                                        const seed_trials<T>& trials) {
  const index_t length = row_chunks(table.rows()).length;
  distance_estimator<T, double, K>(k, table.cols(), trials.points.rows)
      .for_blocks(table, trials.points, length, {}, [&](index_t first, const auto& rows) {
        const index_t chunks = ceil_div(rows.table.rows(), length);
        k.for_items(chunks, try_estimates<T>{rows, length, trials.nearest + first,
                                             trials.masses.middle_cols(first / length, chunks)});
      });
}

}  // namespace paraxis::detail
