#pragma once

#include <limits>

#include "paraxis/kmeans/cuda/wgmma_filter.cuh"

namespace paraxis::detail::cuda {

/// The epilogue of Hopper's filter, for one thread's share of one row's scores.
///
/// Keeping the best few scores with their indices would take longer than the products. So it keeps the least
/// score at each place, whatever the group, and the four groups with the least scores, whatever the place.
/// That takes 1.5 instructions a score, and a contender must show in both.
class running_minimum {
 public:
  static constexpr int places = contenders::places_in_group;
  static constexpr int groups_in_panel = wgmma_centroids / contenders::group_span;

  /// A group's number replaces the last bits of its least score, which rounds that down.
  __device__ explicit running_minimum(int centroid_panels)
      : group_mask_(mask_for(centroid_panels * groups_in_panel)) {
#pragma unroll
    for (int& least : by_place_) least = highest;
#pragma unroll
    for (int& least : by_group_) least = highest;
  }

  __device__ void add(const wgmma_accumulator& scores, int row, int panel) {
    const auto key = [&](int group, int place) {
      return __float_as_int(scores.at(row, group * places + place));
    };
#pragma unroll
    for (int group = 0; group < groups_in_panel; group += 2) {
#pragma unroll
      for (int place = 0; place < places; ++place)
        by_place_[place] = __vimin3_s32(by_place_[place], key(group, place), key(group + 1, place));
    }
#pragma unroll
    for (int group = 0; group < groups_in_panel; ++group) {
      int entry = least_of([&](int place) { return key(group, place); });
      entry = (entry & ~group_mask_) | (panel * groups_in_panel + group);
#pragma unroll
      for (int& kept : by_group_) {
        const int larger = max(kept, entry);
        kept = min(kept, entry);
        entry = larger;
      }
    }
  }

  /// Labels the row, or lists its contenders. The whole warp must call this.
  __device__ void conclude(const wgmma_job& job, index_t row, const row_bounds& bounds,
                           const centroid_extremes& extremes) const {
    const int quad_lane = lane_index() % 4;
    const warp_team quad(4);
    const int least = quad.reduce(least_of([&](int place) { return by_place_[place]; }),
                                  [](int a, int b) { return min(a, b); });
    const float highest_score = bounds.limit(__int_as_float(least), extremes, job.gamma);
    const bool is_near_enough =
        job.slack > 0 && bounds.is_within(job.slack, __int_as_float(least), highest_score);
    const int limit = is_near_enough          ? least
                      : highest_score < 1e37F ? __float_as_int(highest_score)
                                              : highest;

    unsigned open_places = 0;
#pragma unroll
    for (int place = 0; place < places; ++place) open_places |= by_place_[place] <= limit ? 1U << place : 0;
    contenders list{static_cast<std::uint16_t>(open_places)};
    int open_groups = 0;
#pragma unroll
    for (int i = 0; i <= contenders::most_listed; ++i) {
      const bool is_open = (by_group_[i] & ~group_mask_) <= limit;
      open_groups += is_open ? 1 : 0;
      if (i < contenders::most_listed)
        list.groups[i] = is_open ? by_group_[i] & group_mask_ : contenders::no_group;
    }

    // One sum over the quad counts its contenders and, above those, the places of its overflowing lists.
    constexpr int overflow_unit = 1 << 16;
    const bool overflows = open_groups > contenders::most_listed;
    const int own = (overflows ? overflow_unit : open_groups) * __popc(open_places);
    const int total = team_sum(quad, own);
    if (row >= job.row_count) return;
    if (total == 1) {
      if (own == 1)
        job.labels[row] =
            contenders::centroid_at(quad_lane, list.groups[0], __ffs(static_cast<int>(open_places)) - 1);
      return;
    }
    if (overflows) list.groups[0] = contenders::every_group;
    job.lists[4 * row + quad_lane] = list;
    if (quad_lane == 0) job.labels[row] = open_label(total / overflow_unit);
  }

 private:
  static constexpr int highest = std::numeric_limits<int>::max();

  __device__ static int mask_for(int groups) {
    return static_cast<int>(~0U >> __clz(groups - 1));
  }

  template <class Key>
  __device__ static int least_of(const Key& key) {
    const auto five = [&](int i) {
      return __vimin3_s32(__vimin3_s32(key(i), key(i + 1), key(i + 2)), key(i + 3), key(i + 4));
    };
    return min(__vimin3_s32(five(0), five(5), five(10)), key(15));
  }

  int group_mask_;
  int by_place_[places];
  int by_group_[contenders::most_listed + 1];  ///< Ascending.
};

}  // namespace paraxis::detail::cuda
