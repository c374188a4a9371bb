#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "paraxis/primitives/reductions/weighting.hpp"

namespace paraxis::detail {

/// For weighted quantiles: treats weighted rows as `count` unweighted slices, each as heavy as the lightest
/// row or 1. Weights become fixed-point multiplicities ("places"), whose sums do not depend on the order.
struct row_slices {
  index_t rows = 0;
  double weight = 0;
  double lightest = 1;
  index_t all_places = 0;  ///< 0 if the rows have no weights.

  /// The multiplicities of `count` rows, resident. Every row must pass through here once before `ranks_of` is
  /// called.
  template <any_executor K>
  buffer<index_t> take(const K& k, const weighting& weights, index_t count) {
    std::vector<index_t> places;
    const bool has_roots = weights.roots.data() != nullptr;
    for (const double root : has_roots ? download(k, weights.roots.cref()) : std::vector(count, 1.0)) {
      places.push_back(std::llround(root * root / weights.scale / weight * 0x1p60));
      all_places += places.back();
      if (root > 0) lightest = std::min(lightest, root * root / weights.scale);
    }
    return upload(k, places);
  }

  [[nodiscard]] index_t count() const {
    return all_places == 0 ? rows : std::llround(std::min(weight / lightest, 0x1p40));
  }

  /// The ranks at the middles of these slices, which no rounding can move into a neighbour.
  [[nodiscard]] std::vector<index_t> ranks_of(std::vector<index_t> slices) const {
    if (all_places == 0) return slices;
    const double each = static_cast<double>(all_places) / static_cast<double>(count());
    for (index_t& slice : slices) slice = static_cast<index_t>((static_cast<double>(slice) + 0.5) * each);
    return slices;
  }
};

}  // namespace paraxis::detail
