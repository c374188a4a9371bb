#pragma once

#include <algorithm>
#include <cstdint>

#include "paraxis/backend/cpu/runtime.hpp"
#include "paraxis/core/signals.hpp"

namespace paraxis::detail::cpu {

/// Many images meet a few pixels' part of the table while it is in the cache.
inline void look_up(const runtime& runtime, const matrix_ref<const std::uint8_t>& images, const double* table,
                    double* sums) {
  constexpr index_t band = 64;
  constexpr index_t turn = 4;
  const partition blocks{images.rows, std::clamp<index_t>(ceil_div(images.rows, runtime.threads), 16, 256)};
  runtime.for_each(blocks.count(), {}, [&](index_t block, int /*worker*/) {
    const matrix_ref<const std::uint8_t> x = images.middle_rows(blocks.first(block), blocks.size(block));
    double* const own = sums + blocks.first(block);
    std::fill_n(own, x.rows, 0.0);
    for (index_t first = 0; first < x.cols; first += band) {
      const index_t last = std::min(first + band, x.cols);
      for (index_t row = 0; row < x.rows; ++row) {
        const auto entry = [&](index_t col) { return table[col * grey_levels + x(row, col)]; };
        __builtin_prefetch(&x(row, std::min(last, x.cols - 1)));
        double sum = 0;
        index_t col = first;
        for (; col + turn <= last; col += turn)
          sum += (entry(col) + entry(col + 1)) + (entry(col + 2) + entry(col + 3));
        for (; col < last; ++col) sum += entry(col);
        own[row] += sum;
      }
    }
  });
}

}  // namespace paraxis::detail::cpu
