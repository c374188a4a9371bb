#pragma once

#include <algorithm>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/common/team.hpp"

// Runs the tasks of tasks/ on the CPU's threads.
namespace paraxis::detail::cpu {

/// Goes down the columns of small tiles, so that a transposing task stays in the cache.
template <class Task>
void for_entries(const runtime& runtime, index_t rows, index_t cols, const Task& task) {
  if (rows == 0 || cols == 0) return;
  const partition bands{rows, std::min<index_t>(rows, 128)};
  runtime.for_rows(bands.count() * cols, bands.piece, [&](index_t first, index_t count) {
    const Task local = task;  // So that the compiler knows that no store changes it.
    for (index_t line = first; line < first + count; ++line) {
      const index_t top = bands.first(line / cols);
      const index_t bottom = top + bands.size(line / cols);
      const index_t col = line % cols;
      for (index_t row = top; row < bottom; ++row) local(row, col);
    }
  });
}

template <class Task>
void for_items(const runtime& runtime, index_t count, const Task& task) {
  runtime.for_rows(count, task.length(), [&](index_t first, index_t items) {
    const Task local = task;
    for (index_t item = first; item < first + items; ++item) local(item, solo{});
  });
}

}  // namespace paraxis::detail::cpu
