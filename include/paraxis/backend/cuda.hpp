#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include <memory>
#include <vector>

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/core/buffer.hpp"

// This header needs no CUDA. What it declares is compiled into paraxis::cuda.

struct CUstream_st;  // NOLINT(readability-identifier-naming): cudaStream_t points to this.

namespace paraxis {

/// Runs on one GPU. Work is queued on `stream`, behind whatever is there, and is complete when a call
/// returns.
struct cuda_backend {
  CUstream_st* stream = nullptr;
  int device = -1;  ///< -1 takes the calling thread's current device.
  /// Use FP64 tensor cores where the card has quick ones. False forces the kernels that other cards run.
  bool fp64_tensor_cores = true;
  /// The most bytes that a call may take for rows, on the GPU and on the host; 0 allows what the GPU has
  /// free.
  index_t memory_budget = 0;
};

/// Whether this back end has a GPU that paraxis can run on. If so, that GPU is started, which can take a
/// second.
bool cuda_available(const cuda_backend& backend = {});

/// Starts this back end's GPU, as `cuda_available` does. Throws a `backend_error` that says why it cannot be
/// used, or `out_of_memory` if it is too full to start.
void require_cuda(const cuda_backend& backend = {});

namespace detail::cuda {

class session;

/// The GPUs that are recent enough. None of them is started.
std::vector<int> suitable_devices();

/// The executor of the CUDA back end. Each family's .cu files instantiate the launches of its tasks.
class executor {
 public:
  static constexpr bool on_device = true;

  explicit executor(const cuda_backend& backend);

  template <class T>
  [[nodiscard]] buffer<T> allocate(index_t rows, index_t cols, storage_order order = row_major) const {
    return {allocate_bytes(bytes_of<T>(rows, cols)), rows, cols, order, true};
  }
  /// Memory that may outlive this call and its stream.
  [[nodiscard]] allocation allocate_lasting(double bytes) const;
  /// What could still be allocated.
  [[nodiscard]] double spare_bytes() const;

  template <class T>
  void copy(const matrix_ref<const T>& from, const matrix_ref<T>& to) const;
  template <class T>
  void require_placed(const matrix_ref<const T>& matrix) const {
    if (!matrix.empty()) require_placed(matrix.data, matrix.on_device);
  }

  template <class Task>
  void for_entries(index_t rows, index_t cols, const Task& task) const;
  template <class Task>
  void for_items(index_t count, const Task& task) const;
  template <class Task, class Last>
  void for_items_then(index_t count, const Task& task, const Last& last) const;

  void finish() const;

  /// On a second stream, for another thread whose copies then overlap this one's work.
  [[nodiscard]] executor on_upload_stream() const;
  /// For tests: plans kernels as if for a smaller card.
  void shrink_to(int multiprocessors, std::size_t shared_bytes) const;
  [[nodiscard]] int device() const;
  [[nodiscard]] const session& gpu() const { return *session_; }

 private:
  [[nodiscard]] allocation allocate_bytes(double bytes) const;
  void require_placed(const void* data, bool on_device) const;

  std::shared_ptr<session> session_;
};

}  // namespace detail::cuda

template <>
struct detail::backend_traits<cuda_backend> {
  static cuda::executor executor(const cuda_backend& backend) { return cuda::executor(backend); }
};

}  // namespace paraxis

PARAXIS_END_HEADER
