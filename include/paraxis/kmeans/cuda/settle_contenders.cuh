#pragma once

#include <limits>

#include "paraxis/kmeans/cuda/direct_distance.cuh"
#include "paraxis/kmeans/cuda/listed_rows.cuh"
#include "paraxis/kmeans/cuda/wgmma_filter.cuh"

// Distances in double decide among the contenders that Hopper's filter leaves.
namespace paraxis::detail::cuda {

/// Fills `open_rows` and the tally. The filter itself would stall its products on the atomics.
struct list_open_rows {
  wgmma_job job;

  __device__ void operator()(index_t row) const {
    const int places = row < job.row_count ? open_label(job.labels[row]) : -1;
    const index_t undecided = take_place(places == 0, job.tally->undecided);
    if (places == 0) job.open_rows[undecided] = row;
    if (!__any_sync(whole_warp, places > 0)) return;
    const index_t crowded = take_place(places > 0, job.tally->crowded);
    if (places > 0) job.crowded_row(crowded) = row;
    const int sum = team_sum(warp_team(), max(places, 0));
    if (lane_index() == 0) atomicAdd(&job.tally->crowded_places, static_cast<unsigned long long>(sum));
  }
};

template <class Distance>
class nearest_contender {
 public:
  __device__ nearest_contender(const Distance& distance, const wgmma_job& job, index_t row)
      : distance_(distance), job_(job), row_(row) {}

  /// Measures every `step`th of one list's groups, from the `first`.
  __device__ void measure(int quad_lane, int first, int step) {
    const contenders& list = job_.lists[4 * row_ + quad_lane];
    const bool takes_all = list.groups[0] == contenders::every_group;
    const index_t groups =
        takes_all ? ceil_div(job_.clusters, contenders::group_span) : contenders::most_listed;
    for (int i = first; i < groups; i += step) {
      const int group = takes_all ? i : list.groups[i];
      if (group == contenders::no_group) break;
      for (unsigned places = list.places; places != 0; places &= places - 1) {
        const int cluster = contenders::centroid_at(quad_lane, group, __ffs(static_cast<int>(places)) - 1);
        if (cluster >= job_.clusters) break;
        const double square = distance_.by_quarter_warp(row_, cluster);
        if (square < least_ || (square == least_ && cluster < label_)) least_ = square, label_ = cluster;
      }
    }
  }

  /// Labels the row with the nearest that any of the team has found.
  template <class Team>
  __device__ void write_label(const Team& team) const {
    const bool is_nearest = least_ == -team_max(team, -least_);
    const int label = -team_max(team, is_nearest ? -label_ : -std::numeric_limits<int>::max());
    if (team.rank() == 0) job_.labels[row_] = label;
  }

 private:
  const Distance& distance_;
  const wgmma_job& job_;
  index_t row_;
  double least_ = std::numeric_limits<double>::infinity();
  int label_ = no_cluster;
};

/// A warp takes each undecided row, and a quarter of it each of the row's lists.
template <class Distance>
__global__ void __launch_bounds__(block_threads, 3)
    settle_undecided_kernel(const __grid_constant__ Distance distance,
                            const __grid_constant__ wgmma_job job) {
  constexpr int warps = block_threads / warp_size;
  const auto count = static_cast<index_t>(job.tally->undecided);
  for (index_t i = index_t{blockIdx.x} * warps + warp_index(); i < count; i += index_t{gridDim.x} * warps) {
    nearest_contender nearest(distance, job, job.open_rows[i]);
    nearest.measure(lane_index() / quarter_warp, 0, 1);
    nearest.write_label(warp_team());
  }
}

/// A crowded row needs hundreds of distances, so a block takes each.
template <class Distance>
__global__ void __launch_bounds__(block_threads, 3)
    settle_crowded_kernel(const __grid_constant__ Distance distance, const __grid_constant__ wgmma_job job) {
  for (index_t i = blockIdx.x; i < static_cast<index_t>(job.tally->crowded); i += gridDim.x) {
    nearest_contender nearest(distance, job, job.crowded_row(i));
#pragma unroll 1
    for (int quad_lane = 0; quad_lane < 4; ++quad_lane)
      nearest.measure(quad_lane, threadIdx.x / quarter_warp, block_threads / quarter_warp);
    nearest.write_label(block_team{});
  }
}

}  // namespace paraxis::detail::cuda
