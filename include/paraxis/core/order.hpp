#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// A stable argsort.
template <class R, class Precedes>
std::vector<index_t> order_by(const R* keys, index_t count, Precedes precedes) {
  std::vector<index_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](index_t a, index_t b) { return precedes(keys[a], keys[b]); });
  return order;
}

/// Sorts `keys` in descending order, and returns their original indices.
template <class R>
std::vector<index_t> sort_descending(std::vector<R>& keys) {
  std::vector<index_t> order = order_by(keys.data(), std::ssize(keys), std::greater{});
  const std::vector<R> unsorted = keys;
  std::transform(order.begin(), order.end(), keys.begin(), [&](index_t from) { return unsorted[from]; });
  return order;
}

inline std::vector<index_t> inverse_order(const std::vector<index_t>& order) {
  std::vector<index_t> inverse(order.size());
  for (index_t i = 0; i < std::ssize(order); ++i) inverse[order[i]] = i;
  return inverse;
}

}  // namespace paraxis::detail
