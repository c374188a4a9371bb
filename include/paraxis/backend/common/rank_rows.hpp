#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "paraxis/backend/common/rank_group.hpp"

namespace paraxis::detail {

/// Collective: the column count of a distributed table. A rank without rows may pass any number.
inline index_t agreed_cols(const rank_group& ranks, bool has_rows, index_t cols) {
  constexpr index_t any = -1;
  const index_t agreed = ranks.all_reduce(has_rows ? cols : any, [](index_t& lower, index_t higher) {
    require(lower == higher || std::min(lower, higher) == any, "one rank's table has ", lower,
            " columns, and another's has ", higher);
    lower = std::max(lower, higher);
  });
  return agreed == any ? cols : agreed;
}

/// This rank's offset and row count in a table that is distributed by rows, in rank order.
struct rank_rows {
  rank_rows(const rank_group& ranks, index_t rows) : own(rows), all(rows) {
    if (ranks.is_alone()) return;
    const std::vector<index_t> counts = ranks.all_gather(std::vector{rows});
    before = std::accumulate(counts.begin(), counts.begin() + ranks.rank(), index_t{0});
    all = std::accumulate(counts.begin(), counts.end(), index_t{0});
  }

  /// Calls `work`, and rethrows any `invalid_entry` with its global row number.
  template <class Work>
  auto with_global_rows(Work work) const {
    try {
      return work();
    } catch (const invalid_entry&) {
      fault::current().below(before).raise();
    }
  }

  index_t own;
  index_t before = 0;
  index_t all;
};

}  // namespace paraxis::detail
