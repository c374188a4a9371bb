#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include "libraries.hpp"
#include "paraxis/backend/cuda/session.cuh"
#include "result_cache.hpp"

namespace paraxis::detail::cuda {

/// Pinned host memory for one piece of a transfer.
struct staging_slot {
  static constexpr std::size_t bytes = std::size_t{8} << 20U;

  void* memory = nullptr;
  cudaEvent_t done = nullptr;  ///< Recorded after each transfer that uses it.
};

/// Streams, events, handles and pinned memory, cached between calls. Each is created on first use and never
/// freed: CUDA may shut down before a static's destructor runs.
class workspace {
 public:
  /// An idle workspace of the current device, or a new one.
  static std::unique_ptr<workspace> borrow(int device);
  static void give_back(std::unique_ptr<workspace> idle);

  [[nodiscard]] const device_limits& limits() const { return shared_.limits; }
  [[nodiscard]] cudaMemPool_t pool() const { return shared_.pool; }
  [[nodiscard]] result_cache& results() const { return *shared_.results; }
  [[nodiscard]] cudaStream_t upload_stream();
  [[nodiscard]] cudaEvent_t ordering_event();
  [[nodiscard]] cusolverDnHandle_t solver(cudaStream_t stream);
  [[nodiscard]] cublasHandle_t blas(cudaStream_t stream);

  /// The least recently used slot, once its last transfer has ended.
  [[nodiscard]] staging_slot next_slot();

  /// Pinned memory for a small copy. It is not reused until `stream` and the upload stream have been
  /// synchronised.
  [[nodiscard]] void* small_staging(std::size_t bytes, cudaStream_t stream);

 private:
  static constexpr std::size_t small_staging_bytes = std::size_t{2} << 20U;

  struct device_state {
    int device = 0;
    device_limits limits{};
    cudaMemPool_t pool = nullptr;
    std::shared_ptr<result_cache> results{};
  };
  struct registry;

  explicit workspace(device_state shared) : shared_(std::move(shared)) {}
  static device_state open(int device);

  device_state shared_;
  cudaStream_t upload_stream_ = nullptr;
  cudaEvent_t ordering_event_ = nullptr;
  cusolverDnHandle_t solver_ = nullptr;
  cublasHandle_t blas_ = nullptr;
  std::array<staging_slot, 4> slots_{};
  std::size_t slots_used_ = 0;
  char* small_staging_ = nullptr;
  std::size_t small_staging_used_ = 0;
};

}  // namespace paraxis::detail::cuda
