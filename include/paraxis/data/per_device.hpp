#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "paraxis/backend/common/executor.hpp"

namespace paraxis::detail {

/// What a model works out when it is first applied, and then keeps: a `V` for the host and for each GPU that
/// asks. Threads may share it. A copy starts empty, since its model may go on to change.
template <class V>
class per_device {
 public:
  per_device() = default;
  per_device(const per_device& /*other*/) noexcept {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it is only a cache.
  per_device& operator=(const per_device& /*other*/) noexcept {
    made_.clear();
    return *this;
  }
  ~per_device() = default;

  /// The first call on a device makes a `V` of `k` and the arguments. Its memory must be lasting.
  template <any_executor K, class... Arguments>
  const V& on(const K& k, const Arguments&... arguments) const {
    int device = K::on_device ? 0 : -1;
    if constexpr (requires { k.device(); }) device = k.device();
    const std::lock_guard lock(mutex_);
    std::shared_ptr<const V>& kept = made_[device];
    if (!kept) {
      const auto made = std::make_shared<const V>(k, arguments...);
      k.finish();  // The next call may be on another stream.
      kept = made;
    }
    return *kept;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<int, std::shared_ptr<const V>> made_;
};

/// A copy in the executor's memory, packed by rows, that may outlive the call.
template <class T, any_executor K>
buffer<T> lasting_copy(const K& k, const matrix_ref<const T>& from) {
  buffer<T> copy = lasting_buffer<T>(k, from.rows, from.cols);
  k.copy(from, copy.ref());
  return copy;
}

/// The same for a list. No values give a null buffer.
template <class T, any_executor K>
buffer<T> lasting_upload(const K& k, const std::vector<T>& values) {
  if (values.empty()) return {};
  buffer<T> resident = lasting_buffer<T>(k, 1, std::ssize(values));
  upload_into(k, values, resident);
  return resident;
}

}  // namespace paraxis::detail
