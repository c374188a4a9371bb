#pragma once

#include <optional>
#include <type_traits>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/kmeans/lloyd_tasks.hpp"

namespace paraxis::detail {

/// The first row of positive weight whose entry in a resident column is outside [low, high].
template <class V, class K>
std::optional<index_t> first_outside(const K& k, const std::type_identity_t<widening_ref<V>>& column,
                                     const double* weights, V low, V high) {
  const buffer<index_t> firsts = k.template allocate<index_t>(row_chunks(column.rows).count(), 1);
  k.for_items(firsts.rows(), find_outside<V>{column, weights, low, high, firsts.data()});
  for (const index_t row : fetch(k, firsts)) {
    if (row < column.rows) return row;
  }
  return std::nullopt;
}

}  // namespace paraxis::detail
