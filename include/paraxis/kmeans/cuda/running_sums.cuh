#pragma once

#include "paraxis/kmeans/cuda/exact_sums.cuh"

// Few rows change their clusters in a step of Lloyd's, so the sums are kept and corrected.
namespace paraxis::detail::cuda {

/// A warp looks at 32 rows, and moves those whose labels are not the `summed` ones.
template <class T>
struct move_changed_rows {
  cluster_table<T> table;
  exact_sums sums;
  const int* labels;
  int* summed;
  int* has_lost_digits;

  __device__ void operator()(index_t own) const {
    const int from = own < table.rows() ? summed[own] : no_cluster;
    const int to = own < table.rows() ? labels[own] : no_cluster;
    if (from != to) {
      summed[own] = to;
      prefetch(table.values.address(own, 0));
    }
    for (unsigned lanes = __ballot_sync(whole_warp, from != to); lanes != 0; lanes &= lanes - 1) {
      const int lane = __ffs(static_cast<int>(lanes)) - 1;
      const index_t row = own - lane_index() + lane;
      if (!sums.move_row(table, row, __shfl_sync(whole_warp, from, lane), __shfl_sync(whole_warp, to, lane),
                         warp_team()))
        *has_lost_digits = 1;
    }
  }
};

template <class T>
struct bound_summands {
  cluster_table<T> table;
  double* magnitudes;

  __device__ void operator()(index_t col) const {
    magnitudes[col] = fabs(table.above_base(static_cast<T>(table.centre[col]), col)) + 2 / table.scale;
  }
};

struct round_sums {
  exact_sums exact;
  double* sums;

  __device__ void operator()(index_t thread) const {
    const index_t cluster = thread / warp_size;
    for (index_t col = lane_index(); col <= exact.cols; col += warp_size)
      sums[cluster * (exact.cols + 1) + col] = exact(cluster, col);
  }
};

template <class T>
class running_sums {
 public:
  /// Atomics on few sums would wait for each other.
  static bool suits(const cluster_table<T>& table, index_t clusters) {
    return table.is_plain() && table.values.col_stride == 1 && clusters >= 256;
  }

  running_sums(const session& gpu, const cluster_table<T>& table, index_t clusters)
      : table_(table),
        words_(gpu.allocate<exact_sums::word>(2, clusters * (table.cols() + 1))),
        magnitudes_(gpu.allocate<double>(table.cols(), 1)),
        summed_(gpu.allocate<int>(table.rows(), 1)),
        has_lost_digits_(gpu.write(0)),
        exact_{&words_.ref()(0, 0), &words_.ref()(1, 0),
               magnitudes_.data(),  clusters,
               table.cols(),        exact_sums::digits_for(table.rows())} {
    static_assert(no_cluster == -1);
    fill_bytes(gpu, words_, 0);
    fill_bytes(gpu, summed_, -1);
    for_each(gpu, table.cols(), bound_summands<T>{table, magnitudes_.data()});
  }

  /// Fills `sums` as `sum_clusters` would. Returns false if the table's values need more digits, which the
  /// first call finds out.
  [[nodiscard]] bool update(const session& gpu, const int* labels, double* sums) {
    for_each(gpu, round_up(table_.rows(), warp_size),
             move_changed_rows<T>{table_, exact_, labels, summed_.data(), has_lost_digits_.data()});
    for_each(gpu, exact_.clusters * warp_size, round_sums{exact_, sums});
    is_exact_ = is_exact_ || gpu.read(has_lost_digits_).front() == 0;
    return is_exact_;
  }

 private:
  cluster_table<T> table_;
  buffer<exact_sums::word> words_;
  buffer<double> magnitudes_;
  buffer<int> summed_;
  buffer<int> has_lost_digits_;
  exact_sums exact_;
  bool is_exact_ = false;
};

}  // namespace paraxis::detail::cuda
