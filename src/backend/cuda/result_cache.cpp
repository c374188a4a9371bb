#include "result_cache.hpp"

#include <iterator>

#include "paraxis/backend/cuda/session.cuh"

namespace paraxis::detail::cuda {

cudaError_t result_cache::allocate(void** memory, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (const auto found = idle_.lower_bound(bytes);
      found != idle_.end() && found->first <= bytes + bytes / 4) {
    bytes = found->first;
    *memory = found->second;
    idle_bytes_ -= bytes;
    idle_.erase(found);
  } else if (const cudaError_t status = cudaMalloc(memory, bytes); status != cudaSuccess) {
    return status;
  }
  sizes_in_use_.emplace(*memory, bytes);
  return cudaSuccess;
}

void result_cache::release(void* memory) noexcept {
  try {
    const current_device current(device_);
    cudaDeviceSynchronize();
    const std::lock_guard lock(mutex_);
    const std::size_t bytes = sizes_in_use_.extract(memory).mapped();
    if (bytes > capacity_) {
      cudaFree(memory);
      return;
    }
    shrink_to(capacity_ - bytes);
    idle_.emplace(bytes, memory);
    idle_bytes_ += bytes;
  } catch (
      const std::exception&) {  // NOLINT(bugprone-empty-catch): CUDA has shut down, and freed it already.
  }
}

void result_cache::clear() {
  const std::lock_guard lock(mutex_);
  shrink_to(0);
}

void result_cache::shrink_to(std::size_t bytes) {
  constexpr std::size_t most_blocks = 256;
  while (idle_bytes_ > bytes || idle_.size() >= most_blocks) {
    const auto evicted = idle_bytes_ > bytes ? std::prev(idle_.end()) : idle_.begin();
    cudaFree(evicted->second);
    idle_bytes_ -= evicted->first;
    idle_.erase(evicted);
  }
}

}  // namespace paraxis::detail::cuda
