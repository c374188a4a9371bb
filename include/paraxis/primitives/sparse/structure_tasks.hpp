#pragma once

#include <algorithm>
#include <limits>

#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/partition.hpp"
#include "paraxis/data/sparse_buffer.hpp"

// Tasks that check a sparse matrix's offsets and indices, and put them right.
namespace paraxis::detail {

inline constexpr index_t nowhere = std::numeric_limits<index_t>::max();

template <class Team>
PARAXIS_HOST_DEVICE index_t team_min(const Team& team, index_t value) {
  return -team_max(team, -value);
}

struct structure_report {
  index_t bad_offset = nowhere;  ///< The first that falls, or is out of range.
  index_t bad_entry = nowhere;   ///< The first whose index is out of range.
  /// Indices that do not exceed the one before, less those that start a line.
  index_t descents = 0;
};

/// An item is a run of offsets and a run of entries, so that long lines cost no more than short ones.
struct check_structure {
  static constexpr index_t run = 1 << 14;

  index_array indices;
  index_array offsets;
  partition offset_runs;
  index_t line_length;
  index_t first;  ///< The first and last offsets, which are known to be in range.
  index_t last;
  structure_report* reports;

  static constexpr index_t length() { return run; }

  PARAXIS_HOST_DEVICE void operator()(index_t item, const auto& team) const {
    structure_report found;
    const index_t top = offset_runs.first(item);
    for (const index_t i : share(team, offset_runs.size(item))) {
      const index_t start = offsets[top + i];
      const index_t end = offsets[top + i + 1];
      if (end < start || end > last) {
        found.bad_offset = std::min(found.bad_offset, top + i + 1);
      } else if (first < start && start < end && indices[start] <= indices[start - 1]) {
        --found.descents;
      }
    }
    indices.visit([&](const auto* index) { check_entries(index, first + item * run, team, found); });
    found = {team_min(team, found.bad_offset), team_min(team, found.bad_entry),
             team_sum(team, found.descents)};
    if (team.rank() == 0) reports[item] = found;
  }

 private:
  template <class Index>
  PARAXIS_HOST_DEVICE void check_entries(const Index* index, index_t start, const auto& team,
                                         structure_report& found) const {
    const index_t end = std::min(start + run, last);
    if (start >= end) return;
    Index least = index[start];
    Index most = least;
    int descents = 0;
    for (index_t i = std::max(start, first + 1) + team.rank(); i < end; i += team.size()) {
      least = std::min(least, index[i]);
      most = std::max(most, index[i]);
      descents += index[i] <= index[i - 1] ? 1 : 0;
    }
    found.descents += descents;
    if (least >= 0 && most < line_length) return;
    for (found.bad_entry = start; index[found.bad_entry] >= 0 && index[found.bad_entry] < line_length;)
      ++found.bad_entry;
  }
};

struct lower_offsets {
  index_array from;
  index_t by;
  index_output to;

  PARAXIS_HOST_DEVICE void operator()(index_t line, index_t /*col*/) const { to.set(line, from[line] - by); }
};

struct renumber_indices {
  index_array from;
  index_t skipped;
  const index_t* places;
  index_output to;

  PARAXIS_HOST_DEVICE void operator()(index_t i, index_t /*col*/) const {
    to.set(skipped + i, places[from[skipped + i]]);
  }
};

/// For lines whose indices never fall.
struct count_distinct {
  index_array indices;
  index_array offsets;
  index_t* counts;

  PARAXIS_HOST_DEVICE void operator()(index_t line, index_t /*col*/) const {
    const index_t start = offsets[line];
    index_t count = 0;
    for (index_t i = start; i < offsets[line + 1]; ++i)
      count += i == start || indices[i] != indices[i - 1] ? 1 : 0;
    counts[line] = count;
  }
};

/// Adds up the entries that share an index. `ends` are the running sums of `count_distinct`'s counts.
template <class T>
struct merge_repeats {
  sparse_ref<T> x;
  const index_t* ends;
  sparse_output<T> out;

  PARAXIS_HOST_DEVICE void operator()(index_t line, index_t /*col*/) const {
    if (line == 0) out.offsets.set(0, 0);
    out.offsets.set(line + 1, ends[line]);
    const index_t end = x.offsets[line + 1];
    for (index_t i = x.offsets[line], to = line == 0 ? 0 : ends[line - 1]; i < end; ++to) {
      const index_t index = x.indices[i];
      double sum = 0;
      for (; i < end && x.indices[i] == index; ++i) sum += x.values[i];
      out.indices.set(to, index);
      out.values[to] = static_cast<T>(sum);
    }
  }
};

}  // namespace paraxis::detail
