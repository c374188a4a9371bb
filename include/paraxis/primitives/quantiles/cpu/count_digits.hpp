#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/primitives/quantiles/digit_search.hpp"

namespace paraxis::detail::cpu {

/// Adds one column's radix histogram to `counts`.
template <class T>
void count_column(const matrix_ref<const T>& column, const index_t* places, const digit_search& search,
                  int shift, digit_count* counts) {
  const auto [lowest, highest] = std::ranges::minmax(search.leading);
  for (index_t row = 0; row < column.rows; ++row) {
    const std::uint64_t key = sort_key<T>::of(column(row, 0)) >> shift;
    const std::uint64_t leading = key >> digit_search::digit_bits;
    if (leading - lowest > highest - lowest) continue;
    const index_t owner = std::ranges::find(search.leading, leading) - search.leading;
    if (owner < digit_search::ranks)
      counts[owner * digit_search::digits + key % digit_search::digits] +=
          places != nullptr ? places[row] : 1;
  }
}

/// A task is a few columns over many rows, which it takes in blocks that stay in the cache.
template <class T>
void count_digits(const executor& cpu, const matrix_ref<const T>& x, const index_t* places,
                  const std::vector<digit_search>& searches, int shift, std::vector<digit_count>& counts) {
  const partition tiles{x.cols, 16};
  const partition segments{x.rows, 1 << 14};
  cpu.for_each(tiles.count() * segments.count(), {}, [&](index_t task, int /*worker*/) {
    const index_t first_col = tiles.first(task % tiles.count());
    const index_t cols = tiles.size(task % tiles.count());
    const partition blocks{segments.size(task / tiles.count()), 256};
    std::vector<digit_count> own(cols * digit_search::bins);
    for (index_t block = 0; block < blocks.count(); ++block) {
      const index_t first = segments.first(task / tiles.count()) + blocks.first(block);
      for (index_t col = 0; col < cols; ++col) {
        count_column(x.block(first, first_col + col, blocks.size(block), 1),
                     places != nullptr ? places + first : nullptr, searches[first_col + col], shift,
                     &own[col * digit_search::bins]);
      }
    }
    for (index_t bin = 0; bin < std::ssize(own); ++bin) {
      if (own[bin] != 0) std::atomic_ref(counts[first_col * digit_search::bins + bin]) += own[bin];
    }
  });
}

}  // namespace paraxis::detail::cpu
