#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "paraxis/core/index.hpp"

namespace paraxis::detail {

/// A producer thread fills one of two slots while the caller consumes the other.
class double_buffer {
 public:
  /// `fill_all(*this)` runs on the producer thread. It fills each slot between `acquire_slot` and
  /// `commit_slot`.
  explicit double_buffer(const std::function<void(double_buffer&)>& fill_all)
      : producer_([this, fill_all] {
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
    producer_.join();
  }

  double_buffer(const double_buffer&) = delete;
  double_buffer& operator=(const double_buffer&) = delete;

  static constexpr int no_slot = -1;

  /// Blocks until a slot is free. Returns `no_slot` if the consumer has stopped.
  [[nodiscard]] int acquire_slot() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return has_ended_ || filled_ - used_ < 2; });
    return has_ended_ ? no_slot : static_cast<int>(filled_ % 2);
  }

  void commit_slot() {
    update([&] { ++filled_; });
  }

  /// Calls `use(slot)` on each slot as it is filled, and then rethrows the producer's exception, if any.
  void consume_all(const std::function<void(int)>& use) {
    while (wait_for_filled()) {
      use(static_cast<int>(used_ % 2));
      update([&] { ++used_; });
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool wait_for_filled() {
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
  std::thread producer_;  ///< Last, since it starts at once.
};

}  // namespace paraxis::detail
