#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <map>
#include <mutex>

namespace paraxis::detail::cuda {

/// Keeps released results for reuse, since cudaMalloc and cudaFree take longer than a small job does. Its
/// blocks come from cudaMalloc, so users may share them with other devices and processes.
class result_cache {
 public:
  result_cache(int device, std::size_t capacity) : device_(device), capacity_(capacity) {}

  /// As cudaMalloc. The cache's device must be current.
  cudaError_t allocate(void** memory, std::size_t bytes);
  /// As cudaFree: it waits for any work that may still use the memory.
  void release(void* memory) noexcept;
  void clear();

 private:
  void shrink_to(std::size_t bytes);

  int device_;
  std::size_t capacity_;
  std::mutex mutex_;
  std::map<void*, std::size_t> sizes_in_use_;
  std::multimap<std::size_t, void*> idle_;
  std::size_t idle_bytes_ = 0;
};

}  // namespace paraxis::detail::cuda
