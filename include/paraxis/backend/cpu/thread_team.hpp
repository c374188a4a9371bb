#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <thread>
#include <tuple>

#if __has_include(<pthread.h>)
#include <pthread.h>
#endif

#include "paraxis/backend/cpu/waiting.hpp"
#include "paraxis/core/core_set.hpp"

// The threads of the CPU back end. OpenMP's own will not do: a parallel region waits for every thread of its
// team, even one that has no core to run on, and in a child of fork() for threads that no longer exist.
namespace paraxis::detail::cpu {

/// A thread pool for one calling thread. The caller starts a job at once and can finish it alone, so it waits
/// only for the workers that joined: one that is slow to start, or has no core, costs it nothing.
class thread_team {
 public:
  /// Calls `work(0)`, and meanwhile `work(n)` on each worker n below `threads` that wakes in time. `work`
  /// must not throw. A nested job runs serially.
  static void run(int threads, const core_set& cores, const std::function<void(int)>& work) {
    if (threads == 1 || works_alone()) return work(0);
    std::unique_ptr<thread_team>& team = own_team();
    if (!team || team->cores_ != cores) team = std::make_unique<thread_team>(cores);
    works_alone() = true;
    team->share(threads, work);
    works_alone() = false;
  }

  /// Whether `run` would start the calling thread's first worker.
  [[nodiscard]] static bool is_cold() { return !works_alone() && !own_team(); }

  explicit thread_team(const core_set& cores) : cores_(cores) {}

  ~thread_team() {
    has_ended_ = true;
    first_.reset();
  }

 private:
  struct alignas(8) job {
    std::uint32_t serial;
    int threads;  ///< 0 once the caller has run out of work.
  };

  /// Workers start and wake each other in a tree, so that the caller pays for only one.
  class worker {
   public:
    worker(thread_team& team, int number) : team_(team), number_(number), thread_([this] { serve(); }) {
      team.move_off(core_set::current_core(), thread_.native_handle());
    }

    ~worker() {
      sleeper_.wake();
      thread_.join();
    }

    static void call(thread_team& team, int number, std::unique_ptr<worker>& called) try {
      if (called) return called->sleeper_.wake();
      called = std::make_unique<worker>(team, number);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the job can do without this worker.
    }

   private:
    static constexpr int fan_out = 4;
    static constexpr std::chrono::microseconds patience{2000};  ///< It outlasts the serial steps of a fit.

    void serve() {
      works_alone() = true;
      std::array<std::unique_ptr<worker>, fan_out> next;
      for (job latest{}; wait_for_next(latest);) {
        for (int i = 0, number = fan_out * (number_ - 1) + 2; i < fan_out && number < latest.threads; ++i)
          call(team_, number++, next[i]);
        if (const int core = team_.callers_core_; core == core_set::current_core()) team_.move_off(core);
        team_.help(latest, number_);
      }
    }

    /// Returns false when the team shuts down. A worker that wakes too late for one job spins for the next.
    bool wait_for_next(job& latest) {
      const std::uint32_t done = latest.serial;
      const auto is_wanted = [&] {
        latest = team_.job_;
        return (latest.serial != done && number_ < latest.threads) || team_.has_ended_;
      };
      while (!spin_until(patience, spinning::yields_core, is_wanted)) {
        team_.cores_.without(team_.callers_core_).bind();
        sleeper_.sleep_unless(is_wanted);
        team_.cores_.bind();
      }
      return !team_.has_ended_;
    }

    thread_team& team_;
    int number_;
    sleeper sleeper_;
    std::thread thread_;  ///< Last, since it starts at once.
  };

  /// True on a worker, inside a job, and after thread exit has destroyed the thread's team.
  static bool& works_alone() {
    thread_local bool alone = false;
    return alone;
  }

  static std::unique_ptr<thread_team>& own_team() {
    struct holder {
      ~holder() { works_alone() = true; }
      std::unique_ptr<thread_team> team;
    };
    thread_local holder own;
#if __has_include(<pthread.h>)
    // A child of fork() has none of the workers and cannot join them, so it leaks the team.
    [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] {
      if (!works_alone()) std::ignore = own_team().release();
    });
#endif
    return own.team;
  }

  /// Migrates a thread off `core`: the scheduler may wake a thread on its waker's core, and leave both there.
  void move_off(int core, auto... thread) const {
    cores_.without(core).bind(thread...);
    cores_.bind(thread...);
  }

  void share(int threads, const std::function<void(int)>& work) {
    constexpr std::chrono::microseconds patience{200};  // A helper that takes longer may need this core.
    work_ = &work;
    callers_core_.store(core_set::current_core(), std::memory_order_relaxed);
    job_ = job{++serial_, threads};
    worker::call(*this, 1, first_);
    work(0);
    job_ = job{serial_, 0};
    const auto all_have_left = [&] { return helpers_ == 0; };
    while (!spin_until(patience, spinning::keeps_core, all_have_left)) caller_.sleep_unless(all_have_left);
  }

  /// Either the caller sees this helper counted, or the helper sees the job closed.
  void help(job offered, int number) {
    ++helpers_;
    if (const job now = job_; now.serial == offered.serial && now.threads > 0) (*work_)(number);
    if (--helpers_ == 0) caller_.wake();
  }

  // Separate cache lines for what the caller and the workers write, to avoid false sharing.
  alignas(64) std::atomic<job> job_{};
  const std::function<void(int)>* work_ = nullptr;
  std::unique_ptr<worker> first_;
  std::atomic<int> callers_core_ = -1;
  std::uint32_t serial_ = 0;
  std::atomic<bool> has_ended_ = false;
  alignas(64) std::atomic<int> helpers_ = 0;
  sleeper caller_;
  core_set cores_;
};

}  // namespace paraxis::detail::cpu
