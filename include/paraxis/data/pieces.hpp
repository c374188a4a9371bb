#pragma once

#include <algorithm>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/core/partition.hpp"
#include "paraxis/core/progress.hpp"

namespace paraxis::detail {

/// Partitions `count` items, of `doubles_each` doubles each, into pieces that keep the back end busy in
/// bounded memory.
template <class K>
partition in_bounded_pieces(index_t count, index_t doubles_each) {
  constexpr index_t budget = index_t{1} << (K::on_device ? 26 : 23);
  return partition::into(count, ceil_div(count, std::max<index_t>(budget / doubles_each, 1)), 1);
}

/// Calls `use(first_row, piece)` on resident pieces of a user's table.
template <class T, any_executor K, class Use>
void for_resident_pieces(const K& k, const matrix_ref<const T>& table, index_t doubles_each,
                         const stage& stage, Use use) {
  k.require_placed(table);
  const partition pieces = in_bounded_pieces<K>(table.rows, doubles_each);
  for (index_t i = 0; i < pieces.count(); ++i) {
    stage.report(i, pieces.count());
    use(pieces.first(i), resident<T>(k, table.middle_rows(pieces.first(i), pieces.size(i))).ref());
  }
}

}  // namespace paraxis::detail
