#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <exception>
#include <functional>

#include "paraxis/core/error.hpp"
#include "paraxis/core/index.hpp"
#include "paraxis/core/partition.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/simd_level.hpp"

namespace paraxis::detail::cpu {

struct lapack_routines;

/// More than any machine has cores. OpenMP ends the program, or crashes, if it cannot start a team.
inline constexpr int most_threads = 4096;

/// Runs `work(worker)` on up to `threads` threads. Worker 0 is the calling thread.
using team_launcher = void (*)(int threads, const std::function<void(int)>& work);

/// All that differs between CPU back ends and build configurations, as values. The kernels are therefore the
/// same code in every translation unit.
struct runtime {
  simd_level simd = simd_level::baseline;
  const lapack_routines* lapack = nullptr;
  int threads = 1;
  team_launcher launch = nullptr;

  [[nodiscard]] int workers_for(index_t tasks) const {
    return static_cast<int>(std::clamp<index_t>(tasks, 1, threads));
  }

  /// Calls `body(task, worker)` for each task, in any order, and passes on the first exception.
  void for_each(index_t tasks, const stage& stage, const std::function<void(index_t, int)>& body) const {
    std::atomic<index_t> next{0};
    std::atomic_flag failed;
    std::exception_ptr failure;
    const int workers = workers_for(tasks);
    const auto work = [&](int worker) {
      if (worker >= workers) return;
      try {
        for (index_t task = next++; task < tasks; task = next++) {
          if (worker == 0) stage.report(task, tasks);
          body(task, worker);
        }
      } catch (...) {
        next = tasks;
        if (!failed.test_and_set()) failure = std::current_exception();
      }
    };
    if (workers == 1) {
      work(0);
    } else {
      // Always the whole team: GCC's OpenMP ends the threads that a smaller one leaves out.
      launch(threads, work);
    }
    if (failure) std::rethrow_exception(failure);
    stage.report(1.0);
  }

  /// Calls `body(first, count)` over `rows` rows of `cols` elements, in ranges worth a thread's while.
  void for_rows(index_t rows, index_t cols, const std::function<void(index_t, index_t)>& body) const {
    const index_t step = ceil_div(index_t{1} << 16, std::max<index_t>(cols, 1));
    for_each(ceil_div(rows, step), {},
             [&](index_t task, int /*worker*/) { body(task * step, std::min(step, rows - task * step)); });
  }
};

inline simd_level resolve(simd_level asked) {
  if (asked == simd_level::automatic) return best_simd_level();
  if (!simd_supported(asked)) throw backend_error(concat("this processor does not support ", name_of(asked)));
  return asked;
}

/// Cuts a long sum over rows into segments that threads can take, each with a partial result of its own. The
/// cut depends on the shape alone, so that the sum has the same bits on any number of threads.
inline partition segment_rows(index_t rows, double row_bytes, double partial_bytes, index_t tasks_per_segment,
                              index_t unit) {
  constexpr index_t enough_tasks = 128;
  constexpr double negligible_bytes = 4e6;
  constexpr double share_of_table = 0.025;
  const double budget = std::max(negligible_bytes, share_of_table * row_bytes * static_cast<double>(rows));
  // A power of two keeps the usual numbers of cores busy to the end.
  const auto affordable =
      static_cast<index_t>(std::bit_floor(static_cast<std::uint64_t>(budget / partial_bytes)));
  const index_t worthwhile = std::min(rows / (2 * unit), static_cast<index_t>(row_bytes) * rows >> 17);
  return partition::into(rows, std::min({ceil_div(enough_tasks, tasks_per_segment), affordable, worthwhile}),
                         unit);
}

}  // namespace paraxis::detail::cpu
