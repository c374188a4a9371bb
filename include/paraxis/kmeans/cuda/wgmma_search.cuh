#pragma once

#include <algorithm>
#include <bit>

#include "paraxis/kmeans/cuda/portable_search.cuh"
#include "paraxis/kmeans/cuda/settle_contenders.cuh"
#include "paraxis/kmeans/cuda/wgmma_panels.cuh"

namespace paraxis::detail::cuda {

/// Filter and refine on Hopper. The filter labels most rows itself, and lists contenders for the rest.
template <class T>
class wgmma_search {
 public:
  /// Few columns leave too many rows in doubt, and few centroids leave the tensor cores idle.
  static bool suits(const session& gpu, const cluster_table<T>& table, index_t clusters) {
    constexpr index_t most_clusters = index_t{1} << 20;  // Their groups' numbers replace a score's last bits.
    constexpr index_t most_cols = index_t{1} << 15;      // The error bound needs a small gamma.
    const bool is_large = table.cols() > 16 || (table.cols() >= 8 && clusters >= wgmma_centroids);
    return is_large && clusters <= most_clusters && table.cols() <= most_cols &&
           gpu.allows_fp64_tensor_cores() && has_wgmma_filter();
  }

  wgmma_search(const session& gpu, index_t cols, index_t clusters)
      : steps_(static_cast<int>(ceil_div(cols, step_cols) + 1)),
        centroids_(gpu.allocate<uint4>(round_up(clusters, wgmma_centroids), 2 * steps_)),
        tally_(gpu.allocate<filter_tally>(1, 1)) {}

  void take_rows(const session& gpu, const cluster_table<T>& table) {
    table_ = table;
    const index_t padded = round_up(table.rows(), wgmma_rows);
    if (padded > rows_.rows()) {
      rows_ = gpu.allocate<uint4>(padded, 2 * steps_);
      bounds_ = gpu.allocate<row_bounds>(padded, 1);
      lists_ = gpu.allocate<contenders>(padded, 4);
      open_rows_ = gpu.allocate<index_t>(padded, 1);
    }
    table.values.visit(
        [&](const auto& stored) { write(gpu, table, stored, row_terms{bounds_.data()}, rows_.data()); });
  }

  /// There may be fewer centroids than it was made for.
  void run(const session& gpu, const matrix_ref<const T>& centroids, int* labels, float slack = 0) {
    fill_bytes(gpu, tally_, 0);
    write(gpu, table_.with_rows(centroids), centroids,
          centroid_terms{&tally_.data()->extremes, centroids.rows}, centroids_.data());
    const wgmma_job job{rows_.data(),
                        bounds_.data(),
                        centroids_.data(),
                        table_.rows(),
                        static_cast<int>(centroids.rows),
                        steps_,
                        static_cast<float>(summing_error(table_.cols())),
                        slack,
                        labels,
                        lists_.data(),
                        open_rows_.data(),
                        tally_.data()};
    run_wgmma_filter(gpu, job);
    for_each(gpu, round_up(table_.rows(), warp_size), list_open_rows{job});

    const launch_shape shape{std::min<index_t>(table_.rows(), 6 * gpu.limits().multiprocessors)};
    table_.values.visit([&]<class Stored>(const matrix_ref<const Stored>& stored) {
      const direct_distance distance(table_, stored, centroids);
      launch(gpu, settle_undecided_kernel<direct_distance<T, Stored>>, shape, distance, job);
      if (!filter_crowded_again(gpu, job, centroids))
        launch(gpu, settle_crowded_kernel<direct_distance<T, Stored>>, shape, distance, job);
    });
  }

 private:
  template <class Stored, class Terms>
  void write(const session& gpu, const cluster_table<T>& table, const matrix_ref<const Stored>& stored,
             const Terms& terms, uint4* panels) const {
    const index_t padded = round_up(table.rows(), Terms::height);
    // Narrow teams write longer runs of a panel, but a few long rows would leave most of the card idle.
    const unsigned width = padded < 32768 && steps_ > 8 ? 16 : 4;
    for_each(gpu, padded * width,
             write_panels<T, Stored, Terms>{table, row_runs(stored), terms, steps_, width, panels});
  }

  /// Where many rows are crowded, the portable filter is the quicker way to settle them, since its lists have
  /// no limit. To count them the host must wait, so it looks ever more rarely while they stay few.
  bool filter_crowded_again(const session& gpu, const wgmma_job& job, const matrix_ref<const T>& centroids) {
    const index_t affordable = table_.rows() + (index_t{1} << 25) / table_.cols();  // In distances.
    if (std::popcount(runs_++) > 1 && !was_crowded_) return false;
    const filter_tally tally = gpu.read(tally_).front();
    was_crowded_ =
        static_cast<index_t>(tally.crowded_places) * ceil_div(job.clusters, contenders::group_span) >
        affordable;
    if (!was_crowded_) return false;

    const auto count = static_cast<index_t>(tally.crowded);
    label_listed(gpu, table_, job.open_rows + job.row_count - count, count, job.labels,
                 [&](const cluster_table<T>& rows, int* found) {
                   portable_search<T>(gpu, rows, job.clusters).run(gpu, centroids, found, {});
                 });
    return true;
  }

  cluster_table<T> table_;
  int steps_;
  unsigned runs_ = 0;
  bool was_crowded_ = false;
  buffer<uint4> centroids_;
  buffer<filter_tally> tally_;
  buffer<uint4> rows_;
  buffer<row_bounds> bounds_;
  buffer<contenders> lists_;
  buffer<index_t> open_rows_;
};

}  // namespace paraxis::detail::cuda
