#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "paraxis/cmace/options.hpp"
#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail {

/// The highest local maxima that lie `separation` or more from every higher one that is taken.
template <class T>
std::vector<peak> find_peaks(const matrix_ref<const T>& map, index_t count, index_t separation) {
  std::vector<peak> candidates;
  for (index_t column = 0; count > 0 && column < map.cols; ++column) {
    for (index_t row = 0; row < map.rows; ++row) {
      const index_t top = std::max<index_t>(row - 1, 0);
      const index_t left = std::max<index_t>(column - 1, 0);
      const auto around =
          map.block(top, left, std::min(row + 2, map.rows) - top, std::min(column + 2, map.cols) - left);
      T highest = map(row, column);
      for_each_stored(around, [&](index_t i, index_t j) { highest = std::max(highest, around(i, j)); });
      if (map(row, column) == highest) candidates.push_back({row, column, map(row, column)});
    }
  }
  std::ranges::stable_sort(candidates, std::ranges::greater(), &peak::score);

  std::vector<peak> peaks;
  for (const peak& candidate : candidates) {
    if (std::ssize(peaks) == count) break;
    const auto is_apart = [&](const peak& taken) {
      return std::max(std::abs(taken.row - candidate.row), std::abs(taken.column - candidate.column)) >=
             separation;
    };
    if (std::ranges::all_of(peaks, is_apart)) peaks.push_back(candidate);
  }
  return peaks;
}

}  // namespace paraxis::detail
