#pragma once

#include <cstdint>

#include "paraxis/backend/cuda/hopper.cuh"
#include "paraxis/kmeans/cuda/rounding_bound.cuh"

// Hopper's filter: what its kernel is given, and what it leaves.
//
// Rows and centroids are kept in panels, which bulk copies move as they are. A panel is a series of steps of
// 16 columns, each laid out as `wgmma_operand` says. They hold the FP16 values, with the centroids negated,
// and then comes a step in bf16 whose product is |c'|^2 / 2 plus a little more than |x'|^2 / 2. So the tensor
// cores give whole scores, and those are positive, to be compared as integers.
namespace paraxis::detail::cuda {

inline constexpr int step_cols = 16;
inline constexpr int wgmma_rows = 128;       ///< In a panel: 64 for each of two warpgroups.
inline constexpr int wgmma_centroids = 256;  ///< In a panel.

/// The centroids that may be nearest a row, among the quarter of them that one thread scored. Those come in
/// groups of 16 places, and the contenders are these `places` of these `groups`.
struct alignas(8) contenders {
  static constexpr int places_in_group = 16;
  static constexpr int most_listed = 3;
  static constexpr std::uint16_t no_group = 0xffff;
  static constexpr std::uint16_t every_group = 0xfffe;
  static constexpr int group_span = 4 * places_in_group;  ///< The centroids in one group of all four threads.

  std::uint16_t places;  ///< A bit for each.
  std::uint16_t groups[most_listed];

  static constexpr int centroid_at(int quad_lane, int group, int place) {
    return group * group_span + wgmma_accumulator::column_of(quad_lane, place);
  }
};

/// What the filter writes for a row with several contenders, of which so many places are in `every_group`.
/// The row is "undecided" if there are none of those, and otherwise "crowded". The function is its own
/// inverse.
constexpr int open_label(int crowded_places) {
  return -1 - crowded_places;
}

struct filter_tally {
  unsigned long long undecided;
  unsigned long long crowded;
  unsigned long long crowded_places;
  centroid_extremes extremes;  ///< Known before the filter runs.
};

struct wgmma_job {
  const uint4* rows;
  const row_bounds* bounds;
  const uint4* centroids;
  index_t row_count;
  int clusters;
  int steps;
  float gamma;
  float slack;
  int* labels;
  contenders* lists;   ///< Four for each row, written where it has several contenders.
  index_t* open_rows;  ///< In no order: the undecided ones from the start, and the crowded ones from the end.
  filter_tally* tally;

  [[nodiscard]] constexpr int centroid_panels() const {
    return (clusters + wgmma_centroids - 1) / wgmma_centroids;
  }
  [[nodiscard]] constexpr index_t& crowded_row(index_t i) const { return open_rows[row_count - 1 - i]; }
};

/// Whether the kernel was compiled for this card.
bool has_wgmma_filter();

void run_wgmma_filter(const session& gpu, const wgmma_job& job);

}  // namespace paraxis::detail::cuda
