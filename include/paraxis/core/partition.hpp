#pragma once

#include <algorithm>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// [0, total) cut into equal pieces and a last, shorter one.
struct partition {
  index_t total = 0;
  index_t piece = 1;

  /// At most `pieces` pieces, each a multiple of `unit`.
  static constexpr partition into(index_t total, index_t pieces, index_t unit) {
    return {total, std::max(unit, round_up(ceil_div(total, std::max<index_t>(pieces, 1)), unit))};
  }

  [[nodiscard]] constexpr index_t count() const { return ceil_div(total, piece); }
  [[nodiscard]] constexpr index_t first(index_t index) const { return index * piece; }
  [[nodiscard]] constexpr index_t size(index_t index) const { return std::min(piece, total - index * piece); }
};

}  // namespace paraxis::detail
