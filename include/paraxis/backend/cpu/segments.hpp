#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "paraxis/core/partition.hpp"

namespace paraxis::detail::cpu {

/// Splits a reduction over rows into segments, each with its own partial result (split-K). The split depends
/// on the shape alone, so that the sum has the same bits on any number of threads.
inline partition segment_rows(index_t rows, double row_bytes, double partial_bytes, index_t tasks_per_segment,
                              index_t unit) {
  constexpr index_t enough_tasks = 128;
  constexpr double negligible_bytes = 4e6;
  constexpr double share_of_table = 0.025;
  const double budget = std::max(negligible_bytes, share_of_table * row_bytes * static_cast<double>(rows));
  // A power of two balances the load on the usual core counts.
  const auto affordable =
      static_cast<index_t>(std::bit_floor(static_cast<std::uint64_t>(budget / partial_bytes)));
  const index_t worthwhile = std::min(rows / (2 * unit), static_cast<index_t>(row_bytes) * rows >> 17);
  return partition::into(rows, std::min({ceil_div(enough_tasks, tasks_per_segment), affordable, worthwhile}),
                         unit);
}

}  // namespace paraxis::detail::cpu
