#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "paraxis/kmeans/cuda/direct_distance.cuh"
#include "paraxis/kmeans/cuda/half_filter.cuh"

// Filter and refine, for many centroids: an FP16 gemm rules out nearly all, and distances in double decide
// among the rest.
namespace paraxis::detail::cuda {

/// A thread reads its row's shortlists. If more than one centroid is left, its whole warp computes their
/// exact distances. Where rows are few, each has a warp to itself.
template <class T, class Stored>
struct refine_labels {
  direct_distance<T, Stored> distance;
  index_t clusters;
  matrix_ref<const shortlist> lists;  ///< A row for each group.
  const float* reaches;
  int* labels;
  bool has_own_warp;

  __device__ void operator()(index_t thread) const {
    const index_t row = has_own_warp ? thread / warp_size : thread;
    const bool is_owner = row < distance.table.rows() && (!has_own_warp || lane_index() == 0);
    constexpr float infinity = std::numeric_limits<float>::infinity();
    float high = infinity;
    float low = infinity;
    float second_low = infinity;
    index_t lowest_group = 0;
    std::uint64_t members = 0;
#pragma unroll 4
    for (index_t group = 0; group < lists.rows; ++group) {
      const shortlist list = lists(group, row);
      high = fminf(high, list.high);
      second_low = fminf(second_low, fmaxf(low, list.low));
      if (list.low < low) low = list.low, lowest_group = group, members = list.members();
    }
    // Beyond this reach an interval may have overflowed, and so every centroid is measured.
    const bool is_bounded = reaches[row] < 1e15F;
    const bool is_sure = is_bounded && second_low > high && __popcll(members) == 1;
    auto label =
        static_cast<int>(lowest_group * group_centroids + __ffsll(static_cast<long long>(members)) - 1);
    const index_t first_row = has_own_warp ? row : row - lane_index();
    for (unsigned ambiguous = __ballot_sync(whole_warp, !is_sure && is_owner); ambiguous != 0;
         ambiguous &= ambiguous - 1) {
      const int lane = __ffs(static_cast<int>(ambiguous)) - 1;
      const int nearest =
          measure_listed(first_row + lane, __shfl_sync(whole_warp, is_bounded ? high : infinity, lane));
      if (lane == lane_index()) label = nearest;
    }
    if (is_owner) labels[row] = label;
  }

  [[nodiscard]] __device__ int measure_listed(index_t row, float high) const {
    const bool takes_all = high == std::numeric_limits<float>::infinity();
    int nearest = no_cluster;
    double least = std::numeric_limits<double>::infinity();
    for (index_t first_group = 0; first_group < lists.rows; first_group += warp_size) {
      std::uint64_t own = 0;
      if (const index_t group = first_group + lane_index(); group < lists.rows) {
        const shortlist list = lists(group, row);
        own = takes_all ? ~std::uint64_t{0} : list.low > high ? 0 : list.members();
      }
      for (unsigned groups = __ballot_sync(whole_warp, own != 0); groups != 0; groups &= groups - 1) {
        const int lane = __ffs(static_cast<int>(groups)) - 1;
        for (std::uint64_t members = __shfl_sync(whole_warp, own, lane); members != 0;
             members &= members - 1) {
          const index_t cluster =
              (first_group + lane) * group_centroids + __ffsll(static_cast<long long>(members)) - 1;
          if (cluster >= clusters) break;
          const double square = distance(warp_team(), row, cluster);
          if (square < least) least = square, nearest = static_cast<int>(cluster);
        }
      }
    }
    return nearest;
  }
};

template <class T>
class filtered_search {
 public:
  filtered_search(const session& gpu, const cluster_table<T>& table, index_t clusters)
      : table_(table),
        slabs_(ceil_div(table.cols(), slab_cols)),
        rows_(gpu.allocate<uint4>(round_up(table.rows(), panel_rows), slabs_ * slab_vectors)),
        reaches_(gpu.allocate<float>(rows_.rows(), 1)),
        centroids_(gpu.allocate<uint4>(round_up(clusters, panel_centroids), rows_.cols())),
        bounds_(gpu.allocate<centroid_bounds>(centroids_.rows(), 1)),
        lists_(gpu.allocate<shortlist>(centroids_.rows() / group_centroids, rows_at_once(gpu))) {
    const bool has_four_stages =
        gpu.allows_fp64_tensor_cores() && gpu.limits().shared_bytes >= slab_ring<4>::shared_bytes;
    kernel_ = has_four_stages ? half_filter_kernel<4> : half_filter_kernel<2>;
    shape_.shared_bytes = has_four_stages ? slab_ring<4>::shared_bytes : slab_ring<2>::shared_bytes;
    shape_.blocks = blocks_at_once(gpu, kernel_, shape_);
    table.values.visit([&]<class Stored>(const matrix_ref<const Stored>& stored) {
      for_each(gpu, rows_.rows() / 16 * warp_size,
               round_rows<T, Stored>{table, stored, slabs_, rows_.data(), reaches_.data()});
    });
  }

  void run(const session& gpu, const matrix_ref<const T>& centroids, int* labels, const stage& stage) const {
    for_each(gpu, centroids_.rows() * warp_size,
             round_centroids<T>{table_, centroids, slabs_, centroids_.rows(),
                                reinterpret_cast<__half*>(centroids_.data()), bounds_.data()});
    for (index_t first = 0; first < table_.rows(); first += lists_.cols()) {
      stage.report(first, table_.rows());
      const index_t padded = std::min(lists_.cols(), rows_.rows() - first);
      const filter_job job{&rows_.ref()(first, 0),
                           reaches_.data() + first,
                           centroids_.data(),
                           bounds_.data(),
                           static_cast<int>(slabs_),
                           static_cast<int>(padded / panel_rows),
                           static_cast<int>(centroids_.rows() / panel_centroids),
                           lists_.data()};
      launch(gpu, kernel_, shape_, job);
      const cluster_table<T> rows = table_.middle_rows(first, std::min(padded, table_.rows() - first));
      const bool are_few = padded <= 32768;
      rows.values.visit([&]<class Stored>(const matrix_ref<const Stored>& stored) {
        for_each(gpu, are_few ? rows.rows() * warp_size : padded,
                 refine_labels<T, Stored>{{rows, stored, centroids},
                                          centroids.rows,
                                          packed_ref<const shortlist>(lists_.data(), lists_.rows(), padded),
                                          job.reaches,
                                          labels + first,
                                          are_few});
      });
    }
  }

 private:
  /// The shortlists take a fixed share of memory, however many rows and centroids there are.
  [[nodiscard]] index_t rows_at_once(const session& gpu) const {
    const auto lists = static_cast<index_t>(gpu.limits().memory_bytes / 600 / sizeof(shortlist));
    const index_t runs = ceil_div(rows_.rows() * (centroids_.rows() / group_centroids), lists);
    return round_up(ceil_div(rows_.rows(), std::max<index_t>(runs, 1)), panel_rows);
  }

  cluster_table<T> table_;
  index_t slabs_;
  buffer<uint4> rows_;
  buffer<float> reaches_;
  buffer<uint4> centroids_;
  buffer<centroid_bounds> bounds_;
  buffer<shortlist> lists_;
  void (*kernel_)(filter_job) = nullptr;
  launch_shape shape_{};
};

}  // namespace paraxis::detail::cuda
