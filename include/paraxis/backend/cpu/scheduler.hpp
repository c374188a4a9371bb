#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <functional>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/thread_team.hpp"
#include "paraxis/core/resources.hpp"

// The CPU executor's parallel loops.
namespace paraxis::detail::cpu {

PARAXIS_INLINE void launch_team(int threads, const core_set& cores, const std::function<void(int)>& work) {
  thread_team::run(threads, cores, work);
}

/// Starting the first worker costs about 0.1 ms, so a thread first spends up to 1 ms running tasks serially.
void work_until_a_team_pays(const auto& run_next) {
  using clock = std::chrono::steady_clock;
  thread_local clock::duration left = std::chrono::milliseconds(1);
  for (bool goes_on = true; goes_on && left.count() > 0 && thread_team::is_cold();) {
    const clock::time_point start = clock::now();
    goes_on = run_next();
    left -= clock::now() - start;
  }
}

PARAXIS_INLINE void executor::for_each(index_t tasks, const stage& stage,
                                       const std::function<void(index_t, int)>& body) const {
  constexpr index_t many_tasks = 96;
  std::atomic<index_t> next{0};
  std::atomic_flag failed;
  std::exception_ptr failure;
  const auto run_next = [&](int worker) {
    try {
      // Before a task is taken, since later ones may wait for it.
      if (worker == 0 && checkpoint != nullptr) checkpoint();
      const index_t task = next++;
      if (task >= tasks) return false;
      if (worker == 0) stage.report(task, tasks);
      body(task, worker);
    } catch (...) {
      next = tasks;
      if (!failed.test_and_set()) failure = std::current_exception();
      return false;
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
    // A system call, which serial jobs should not pay for.
    const core_set cores = core_set::allowed();
    launch(is_default ? std::min(workers, default_threads(cores)) : workers, cores, std::cref(work));
  }
  if (failure) std::rethrow_exception(failure);
  stage.report(1.0);
}

PARAXIS_INLINE void executor::for_rows(index_t rows, index_t cols,
                                       const std::function<void(index_t, index_t)>& body) const {
  const index_t step = ceil_div(index_t{1} << 16, std::max<index_t>(cols, 1));
  for_each(ceil_div(rows, step), {},
           [&](index_t task, int /*worker*/) { body(task * step, std::min(step, rows - task * step)); });
}

}  // namespace paraxis::detail::cpu
