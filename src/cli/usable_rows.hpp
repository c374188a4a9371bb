#pragma once

#include <functional>

#include "words.hpp"

namespace cli {

/// A fit passes over a row of weight 0 whatever it holds, but a model refuses to map it. This calls `map`
/// with runs of rows that together are all but those.
inline void map_usable_rows(index_t first, index_t count, const std::function<void(index_t, index_t)>& map) {
  try {
    if (count > 0) map(first, count);
  } catch (const paraxis::invalid_entry&) {
    if (count == 1) return;
    map_usable_rows(first, count / 2, map);
    map_usable_rows(first + count / 2, count - count / 2, map);
  }
}

}  // namespace cli
