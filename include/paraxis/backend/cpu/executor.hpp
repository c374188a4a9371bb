#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>

#include "paraxis/backend/cpu/thread_team.hpp"
#include "paraxis/core/error.hpp"
#include "paraxis/core/index.hpp"
#include "paraxis/core/partition.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/resources.hpp"
#include "paraxis/core/simd_level.hpp"

namespace paraxis::detail::cpu {

/// More than any machine has cores. Kernels set memory aside for each thread.
inline constexpr int most_threads = 4096;

/// Runs `work(worker)` on up to `threads` threads. Worker 0 is the calling thread.
using team_launcher = void (*)(int threads, const core_set& cores, const std::function<void(int)>& work);

/// All that differs between CPU back ends and build configurations, as values. The kernels are therefore the
/// same code in every translation unit.
struct runtime {
  simd_level simd = simd_level::baseline;
  int threads = 1;
  bool is_default = false;  ///< Nobody chose `threads`, so a job may take fewer.
  team_launcher launch = thread_team::run;

  [[nodiscard]] int workers_for(index_t tasks) const {
    return static_cast<int>(std::clamp<index_t>(tasks, 1, threads));
  }

  /// Calls `body(task, worker)` for each task, in any order, and passes on the first exception.
  void for_each(index_t tasks, const stage& stage, const std::function<void(index_t, int)>& body) const {
    std::atomic<index_t> next{0};
    std::atomic_flag failed;
    std::exception_ptr failure;
    const auto run_next = [&](int worker) {
      const index_t task = next++;
      if (task >= tasks) return false;
      try {
        if (worker == 0) stage.report(task, tasks);
        body(task, worker);
      } catch (...) {
        next = tasks;
        if (!failed.test_and_set()) failure = std::current_exception();
      }
      return true;
    };
    const auto work = [&](int worker) {
      while (run_next(worker)) continue;
    };
    if (is_default && tasks > 1 && tasks < many_tasks) work_until_a_team_pays([&] { return run_next(0); });
    if (const int workers = workers_for(tasks - next); workers == 1) {
      work(0);
    } else {
      // Asked only here, so that small jobs never pay for it.
      const core_set cores = core_set::allowed();
      launch(is_default ? std::min(workers, default_threads(cores)) : workers, cores, std::cref(work));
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

 private:
  static constexpr index_t many_tasks = 96;

  /// A thread's first worker costs it about 0.1 ms, so it first spends several times that on jobs by itself.
  static void work_until_a_team_pays(const auto& run_next) {
    using clock = std::chrono::steady_clock;
    thread_local clock::duration left = std::chrono::milliseconds(1);
    for (bool goes_on = true; goes_on && left.count() > 0 && thread_team::is_cold();) {
      const clock::time_point start = clock::now();
      goes_on = run_next();
      left -= clock::now() - start;
    }
  }
};

inline simd_level resolve(simd_level asked) {
  if (asked == simd_level::automatic) return best_simd_level();
  if (!simd_supported(asked)) throw backend_error(concat("this processor does not support ", name_of(asked)));
  return asked;
}

inline runtime serial_runtime(simd_level simd) {
  return {resolve(simd)};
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
