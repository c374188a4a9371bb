#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <paraxis/core/error.hpp>
#include <span>
#include <stdexcept>
#include <vector>

// What peers and judges need to call NVIDIA's libraries, without going through paraxis.
namespace paraxis::bench {

/// The runtime, cuBLAS and cuSOLVER all report success as 0.
inline void require_success(int status, const char* call) {
  if (status != 0) throw std::runtime_error(detail::concat(call, " returned the status ", status));
}

inline void wait_for_gpu() {
  require_success(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}

/// Owns an object that a library makes and destroys through such a pair of functions.
template <class Object, class Status>
auto make_handle(Status (*create)(Object**), Status (*destroy)(Object*)) {
  Object* object = nullptr;
  require_success(create(&object), "creating a handle");
  return std::unique_ptr<Object, Status (*)(Object*)>(object, destroy);
}

template <class T>
class device_array {
 public:
  /// Zeros.
  explicit device_array(std::size_t size) : size_(size) {
    void* memory = nullptr;
    // A routine may refuse a null workspace even when it needs none.
    require_success(cudaMalloc(&memory, std::max(bytes(), sizeof(T))), "cudaMalloc");
    memory_.reset(memory);
    require_success(cudaMemset(memory, 0, bytes()), "cudaMemset");
  }

  explicit device_array(std::span<const T> values) : device_array(values.size()) {
    require_success(cudaMemcpy(data(), values.data(), bytes(), cudaMemcpyHostToDevice), "cudaMemcpy");
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }

  /// Queued on the default stream. The sizes are equal.
  void copy_from(const device_array& other) {
    require_success(cudaMemcpy(data(), other.data(), bytes(), cudaMemcpyDeviceToDevice), "cudaMemcpy");
  }

  void copy_to(T* host) const {
    require_success(cudaMemcpy(host, data(), bytes(), cudaMemcpyDeviceToHost), "cudaMemcpy");
  }

  template <class As = T>
  [[nodiscard]] std::vector<As> to_host() const {
    std::vector<T> values(size_);
    copy_to(values.data());
    return {values.begin(), values.end()};
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  std::size_t size_;
  std::unique_ptr<void, decltype(&cudaFree)> memory_{nullptr, cudaFree};
};

}  // namespace paraxis::bench
