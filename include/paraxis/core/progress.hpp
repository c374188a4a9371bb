#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "paraxis/core/error.hpp"

namespace paraxis {

/// What a `progress_callback` is told.
struct progress {
  std::string_view stage;  ///< The pass under way, such as "covariance".
  double fraction = 0;     ///< How much of that pass is done, from 0 to 1.
};

/// Any function of a `progress`, or none. It runs on the thread that made the call. If it returns false, the
/// call ends with `cancelled`; it may also return nothing.
class progress_callback {
 public:
  progress_callback() = default;
  /// No callback.
  progress_callback(std::nullptr_t /*none*/) {}

  /// Keeps a function that takes a `const progress&`, and returns a `bool` or nothing.
  template <class Watch>
  requires(!std::same_as<Watch, progress_callback> && std::invocable<Watch&, const progress&>)
      progress_callback(Watch watch) {
    using answer = std::invoke_result_t<Watch&, const progress&>;
    static_assert(std::is_void_v<answer> || std::same_as<std::remove_cvref_t<answer>, bool>,
                  "paraxis: a progress callback returns a bool, for whether to go on, or nothing");
    if constexpr (!std::is_void_v<answer>) {
      call_ = std::move(watch);
    } else if (std::function<void(const progress&)> tell = std::move(watch)) {
      call_ = [tell = std::move(tell)](const progress& now) {
        tell(now);
        return true;
      };
    }
  }

  /// Whether there is a function.
  explicit operator bool() const noexcept { return static_cast<bool>(call_); }
  /// Whether there is none.
  bool operator==(std::nullptr_t /*none*/) const noexcept { return !call_; }

  /// Calls any function, and returns whether to go on.
  bool operator()(const progress& now) const { return !call_ || call_(now); }

 private:
  std::function<bool(const progress&)> call_;
};

namespace detail {

/// Names one pass for the user's callback, if there is one.
class stage {
 public:
  stage() = default;
  stage(const progress_callback& callback, std::string_view name) : callback_(&callback), name_(name) {}

  [[nodiscard]] stage named(std::string_view name) const {
    return callback_ != nullptr ? stage(*callback_, name) : stage();
  }

  void report(double fraction) const {
    if (callback_ != nullptr && !(*callback_)({name_, fraction})) throw cancelled();
  }

  void report(index_t done, index_t total) const {
    report(static_cast<double>(done) / static_cast<double>(total));
  }

 private:
  const progress_callback* callback_ = nullptr;
  std::string_view name_;
};

}  // namespace detail
}  // namespace paraxis
