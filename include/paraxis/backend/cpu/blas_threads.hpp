#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace paraxis::detail::cpu {

struct blas_thread_control {
  int (*get)() = nullptr;
  void (*set)(int) = nullptr;
};

/// Holds the BLAS to at most `threads` for a while. That setting belongs to the whole process, so calls that
/// want the same limit run together, and one that wants another waits for them.
class blas_thread_limit {
 public:
  blas_thread_limit(const blas_thread_control& control, int threads) : control_(control) {
    if (control_.set == nullptr) return;
    state& shared = shared_state();
    std::unique_lock lock(shared.mutex);
    shared.released.wait(lock, [&] { return shared.holders == 0 || shared.limit == threads; });
    if (shared.holders++ > 0) return;
    shared.limit = threads;
    shared.original = control_.get();
    control_.set(std::min(threads, shared.original));
  }

  ~blas_thread_limit() {
    if (control_.set == nullptr) return;
    state& shared = shared_state();
    const std::lock_guard lock(shared.mutex);
    if (--shared.holders > 0) return;
    control_.set(shared.original);
    shared.released.notify_all();
  }

  blas_thread_limit(const blas_thread_limit&) = delete;
  blas_thread_limit& operator=(const blas_thread_limit&) = delete;

 private:
  struct state {
    std::mutex mutex;
    std::condition_variable released;
    int holders = 0;
    int limit = 0;
    int original = 0;
  };

  static state& shared_state() {
    static state shared;
    return shared;
  }

  blas_thread_control control_;
};

}  // namespace paraxis::detail::cpu
