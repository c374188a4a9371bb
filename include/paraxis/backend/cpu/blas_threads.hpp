#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace paraxis::detail::cpu {

struct blas_thread_control {
  int (*get)() = nullptr;
  void (*set)(int) = nullptr;
  bool is_per_thread = false;  ///< Whether those two speak of the calling thread alone.
};

/// Holds the BLAS to at most `threads` for a while. Its workers belong to the whole process, so calls that
/// want the same limit run together, and one that wants another waits for them.
class blas_thread_limit {
 public:
  blas_thread_limit(const blas_thread_control& control, int threads) : control_(control) {
    if (control_.set == nullptr) return;
    state& shared = shared_state();
    std::unique_lock lock(shared.mutex);
    shared.released.wait(lock, [&] { return shared.holders == 0 || shared.limit == threads; });
    shared.limit = threads;
    if (shared.holders++ > 0 && !control_.is_per_thread) return;
    original() = control_.get();
    control_.set(std::min(threads, original()));
  }

  ~blas_thread_limit() {
    if (control_.set == nullptr) return;
    state& shared = shared_state();
    const std::lock_guard lock(shared.mutex);
    if (--shared.holders == 0 || control_.is_per_thread) control_.set(original());
    if (shared.holders == 0) shared.released.notify_all();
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

  int& original() { return control_.is_per_thread ? own_original_ : shared_state().original; }

  blas_thread_control control_;
  int own_original_ = 0;
};

}  // namespace paraxis::detail::cpu
