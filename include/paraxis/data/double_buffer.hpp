#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// Two slots, of which another thread fills one while the caller uses the other.
class double_buffer {
 public:
  /// `fill_all(*this)` runs on that thread. It fills the slot that `wait_for_room` names, and calls
  /// `pass_on`.
  explicit double_buffer(const std::function<void(double_buffer&)>& fill_all)
      : filler_([this, fill_all] {
          std::exception_ptr failure;
          try {
            fill_all(*this);
          } catch (...) {
            failure = std::current_exception();
          }
          update([&] {
            failure_ = failure;
            has_ended_ = true;
          });
        }) {}

  ~double_buffer() {
    update([&] { has_ended_ = true; });
    filler_.join();
  }

  double_buffer(const double_buffer&) = delete;
  double_buffer& operator=(const double_buffer&) = delete;

  static constexpr int no_slot = -1;

  /// `no_slot` if the caller has gone.
  [[nodiscard]] int wait_for_room() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return has_ended_ || filled_ - used_ < 2; });
    return has_ended_ ? no_slot : static_cast<int>(filled_ % 2);
  }

  void pass_on() {
    update([&] { ++filled_; });
  }

  /// Calls `use(slot)` on each one as it is filled, and then throws what the filling did.
  void use_all(const std::function<void(int)>& use) {
    while (wait_for_work()) {
      use(static_cast<int>(used_ % 2));
      update([&] { ++used_; });
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool wait_for_work() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return has_ended_ || used_ < filled_; });
    return used_ < filled_;
  }

  template <class Change>
  void update(Change change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  index_t filled_ = 0;
  index_t used_ = 0;
  bool has_ended_ = false;
  std::exception_ptr failure_;
  std::thread filler_;  ///< Last, since it starts at once.
};

}  // namespace paraxis::detail
