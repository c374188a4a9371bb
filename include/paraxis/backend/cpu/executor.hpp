#pragma once

#include <algorithm>
#include <functional>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/backend/common/team.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/core/config.hpp"
#include "paraxis/core/error.hpp"
#include "paraxis/core/partition.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/simd_level.hpp"

namespace paraxis::detail {

struct core_set;

namespace cpu {

/// More than any machine has cores. Kernels set memory aside for each thread.
inline constexpr int most_threads = 4096;

/// Runs `work(worker)` on up to `threads` threads. Worker 0 is the calling thread.
void launch_team(int threads, const core_set& cores, const std::function<void(int)>& work);

/// The executor of the serial and OpenMP back ends, which differ only in its members' values.
struct executor {
  static constexpr bool on_device = false;

  simd_level simd = simd_level::baseline;
  int threads = 1;
  bool is_default = false;  ///< The user did not set `threads`, so a job may take fewer.
  decltype(&launch_team) launch = launch_team;
  /// Called between any loop's tasks, by the thread that began it. It can end the call by throwing.
  void (*checkpoint)() = nullptr;

  template <class T>
  [[nodiscard]] buffer<T> allocate(index_t rows, index_t cols, storage_order order = row_major) const {
    return host_buffer<T>(rows, cols, order);
  }

  template <class T>
  void copy(matrix_ref<const T> from, matrix_ref<T> to) const;

  template <class T>
  void require_placed(const matrix_ref<const T>& /*matrix*/) const {}

  void finish() const {}

  /// Cache-blocked, so that a task that transposes stays in the cache.
  template <class Task>
  void for_entries(index_t rows, index_t cols, const Task& task) const {
    if (rows == 0 || cols == 0) return;
    const partition bands{rows, std::min<index_t>(rows, 128)};
    for_rows(bands.count() * cols, bands.piece, [&](index_t first, index_t count) {
      const Task local = task;  // A local copy, which no store can alias.
      for (index_t line = first; line < first + count; ++line) {
        const index_t top = bands.first(line / cols);
        const index_t bottom = top + bands.size(line / cols);
        const index_t col = line % cols;
        for (index_t row = top; row < bottom; ++row) local(row, col);
      }
    });
  }

  template <class Task>
  void for_items(index_t count, const Task& task) const {
    index_t work = task.length();
    if constexpr (requires { task.work(); }) work = task.work();
    for_rows(count, work, [&](index_t first, index_t items) {
      const Task local = task;
      for (index_t item = first; item < first + items; ++item) local(item, serial_team{});
    });
  }

  template <class Task, class Last>
  void for_items_then(index_t count, const Task& task, const Last& last) const {
    for_items(count, task);
    for_items(1, last);
  }

  /// A dynamically scheduled parallel loop over `body(task, worker)`. It rethrows the first exception.
  PARAXIS_INLINE void for_each(index_t tasks, const stage& stage,
                               const std::function<void(index_t, int)>& body) const;

  /// A parallel loop over `body(first, count)`, for `rows` rows of `cols` elements, in chunks of about 64K
  /// elements.
  PARAXIS_INLINE void for_rows(index_t rows, index_t cols,
                               const std::function<void(index_t, index_t)>& body) const;

  [[nodiscard]] int workers_for(index_t tasks) const {
    return static_cast<int>(std::clamp<index_t>(tasks, 1, threads));
  }
};

inline simd_level resolve(simd_level asked) {
  if (asked == simd_level::automatic) return best_simd_level();
  if (!simd_supported(asked)) throw backend_error(concat("this processor does not support ", name_of(asked)));
  return asked;
}

inline executor serial_executor(simd_level simd) {
  return {resolve(simd)};
}

}  // namespace cpu

/// For the share of a job that stays on the host, whatever the back end.
inline cpu::executor host_executor() {
  return cpu::serial_executor(simd_level::automatic);
}

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/backend/cpu/copy.hpp"
#include "paraxis/backend/cpu/scheduler.hpp"
#endif
