#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

// Spin-then-sleep waiting.
namespace paraxis::detail::cpu {

enum class spinning {
  keeps_core,
  yields_core,  ///< Any other thread that wants the core gets it, for a whole time slice.
};

/// Whether `is_ready()` came true within `patience`.
template <class Ready>
bool spin_until(std::chrono::microseconds patience, spinning manner, Ready is_ready) {
  constexpr int looks_in_a_round = 256;  // About ten microseconds.
  if (is_ready()) return true;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  do {
    for (int look = 0; look < looks_in_a_round; ++look) {
      if (is_ready()) return true;
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
    }
    if (manner == spinning::yields_core) std::this_thread::yield();
  } while (std::chrono::steady_clock::now() < deadline);
  return is_ready();
}

/// A parking spot for one thread. `wake` takes no lock while that thread is awake.
class sleeper {
 public:
  /// Sleeps until the next `wake`. `is_ready` reads atomics that the waker sets first, so no wake-up is lost.
  template <class Ready>
  void sleep_unless(Ready is_ready) {
    std::unique_lock lock(mutex_);
    is_asleep_ = true;
    if (is_ready()) is_asleep_ = false;
    woken_.wait(lock, [&] { return !is_asleep_; });
  }

  void wake() {
    if (!is_asleep_) return;
    {
      const std::lock_guard lock(mutex_);
      is_asleep_ = false;
    }
    woken_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  std::atomic<bool> is_asleep_ = false;
};

}  // namespace paraxis::detail::cpu
