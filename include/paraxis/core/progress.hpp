#pragma once

#include <functional>
#include <string_view>

#include "paraxis/core/error.hpp"

namespace paraxis {

struct progress {
  std::string_view stage;  ///< The pass under way, such as "covariance".
  double fraction = 0;     ///< How much of that pass is done, from 0 to 1.
};

/// Runs on the thread that made the call. Returning false ends the call with `cancelled`.
using progress_callback = std::function<bool(const progress&)>;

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
    if (callback_ != nullptr && *callback_ && !(*callback_)({name_, fraction})) throw cancelled();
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
