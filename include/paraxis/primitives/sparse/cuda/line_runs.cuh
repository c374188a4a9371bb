#pragma once

#include "paraxis/backend/cuda/launch.cuh"
#include "paraxis/core/sparse_ref.hpp"

namespace paraxis::detail::cuda {

/// The entries of a line that one warp takes.
struct line_piece {
  index_t line;
  index_t begin;
  index_t end;
  bool is_first;  ///< Of its line.
  bool is_last;
};

/// Deals a sparse matrix out to warps in runs of equal work, however uneven its lines are (a merge path). A
/// line goes to the run in which it starts, unless it is longer than a run: then it is cut where the runs
/// are.
struct line_runs {
  static constexpr index_t work = 512;    ///< Of a run, in entries.
  static constexpr index_t overhead = 8;  ///< Of a line.

  template <class T>
  explicit line_runs(const sparse_ref<T>& x)
      : offsets(x.offsets),
        lines(x.lines()),
        skipped(x.skipped),
        count(ceil_div(x.stored() + overhead * lines, work)) {}

  [[nodiscard]] launch_shape shape() const { return {ceil_div(count, block_threads / warp_size)}; }

  [[nodiscard]] __device__ static index_t own_run() {
    return index_t{blockIdx.x} * (block_threads / warp_size) + warp_index();
  }

  /// Calls `use(piece)` for each piece of a run. The whole warp must call this.
  template <class Use>
  __device__ void for_pieces(index_t run, const Use& use) const {
    const index_t low = run * work + skipped;
    const index_t high = low + work;
    index_t line = last_line_by(low);
    for (index_t begin = offsets[line]; line < lines && begin + overhead * line < high; ++line) {
      const index_t end = offsets[line + 1];
      const index_t before = overhead * line;
      const bool is_cut = end - begin > work;
      const bool is_first = begin + before >= low;
      if (is_first || (is_cut && end + before > low)) {
        const index_t stop = is_cut ? min(end, high - before) : end;
        use(line_piece{line, max(begin, low - before), stop, is_first, stop == end});
      }
      begin = end;
    }
  }

  /// The run that takes a line's last entry, if the line is cut.
  [[nodiscard]] __device__ index_t last_run_of(index_t line) const {
    return (offsets[line + 1] - 1 + overhead * line - skipped) / work;
  }

  index_array offsets;
  index_t lines;
  index_t skipped;
  index_t count;

 private:
  /// The last line that starts no later than `place`. Each step probes a line for each lane.
  [[nodiscard]] __device__ index_t last_line_by(index_t place) const {
    index_t low = 0;
    for (index_t span = lines; span > 1;) {
      span = ceil_div(span, warp_size);
      const index_t probe = low + lane_index() * span;
      const bool has_started = probe < lines && offsets[probe] + overhead * probe <= place;
      low += (__popc(__ballot_sync(whole_warp, has_started)) - 1) * span;
    }
    return low;
  }
};

}  // namespace paraxis::detail::cuda
