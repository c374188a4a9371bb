#pragma once

#include <cuda_runtime_api.h>
#include <cstddef>
#include <memory>
#include <vector>

#include "paraxis/backend/cuda.hpp"
#include "paraxis/core/buffer.hpp"
#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/core/scalar.hpp"

// Host code only: any compiler that finds CUDA's headers can read this one.
namespace paraxis::detail::cuda {

/// Throws `backend_error` or `out_of_memory` on a failure. `action` completes "CUDA could not ...".
void check(cudaError_t status, const char* action);

struct device_limits {
  int multiprocessors = 0;
  std::size_t shared_bytes = 0;  ///< The most that one block can ask for.
  std::size_t memory_bytes = 0;
  bool has_quick_fp64 = false;
};

class context_scope;
class workspace;

/// Makes a GPU current on this thread for a scope. -1 keeps the current one.
class current_device {
 public:
  explicit current_device(int wanted);
  ~current_device();
  current_device(const current_device&) = delete;
  current_device& operator=(const current_device&) = delete;

  [[nodiscard]] int number() const { return device_; }

 private:
  int device_ = 0;
  std::unique_ptr<context_scope> other_;
};

/// One call's use of a GPU. It makes the device current and borrows a cached workspace, and synchronises the
/// stream before it releases both.
class session {
 public:
  explicit session(const cuda_backend& backend);
  ~session();
  session(const session&) = delete;
  session& operator=(const session&) = delete;

  [[nodiscard]] int device() const { return current_.number(); }
  [[nodiscard]] cudaStream_t stream() const { return backend_.stream; }
  [[nodiscard]] bool allows_fp64_tensor_cores() const { return backend_.fp64_tensor_cores; }
  [[nodiscard]] const device_limits& limits() const { return limits_; }
  /// For tests: plans kernels as if for a smaller card.
  void shrink_to(int multiprocessors, std::size_t shared_bytes);
  /// The size of one of a kernel's buffers: `wanted`, capped at its share of the memory budget.
  [[nodiscard]] double affordable(double wanted) const;
  [[nodiscard]] workspace& resources() const { return *workspace_; }
  [[nodiscard]] cudaMemPool_t pool() const;
  void finish() const;

  /// A stream-ordered allocation.
  [[nodiscard]] allocation allocate_bytes(double bytes) const;
  [[nodiscard]] allocation allocate_lasting(double bytes) const;

  template <class T>
  [[nodiscard]] buffer<T> allocate(index_t rows, index_t cols, storage_order order = row_major) const {
    return {allocate_bytes(bytes_of<T>(rows, cols)), rows, cols, order, true};
  }

  /// Throws if a host view points to device memory or vice versa, which would otherwise crash the program.
  void require_placed(const void* data, bool on_device) const;

  /// A second stream, on which uploads overlap the first one's kernels.
  [[nodiscard]] cudaStream_t upload_stream() const;
  /// Makes later work on `waiting` wait for what is on `awaited` now.
  void order(cudaStream_t waiting, cudaStream_t awaited) const;

  /// Queues a copy of a host matrix into packed device memory, in the same storage order. Unless the matrix
  /// is in pinned memory, it has been read on return.
  template <class T>
  void send(matrix_ref<const T> from, T* to, cudaStream_t on) const;
  /// The reverse, on the main stream; complete on return.
  template <class T>
  void receive(const T* from, matrix_ref<T> to) const;

  template <class V>
  [[nodiscard]] buffer<V> write(const V& value) const {
    buffer<V> resident = allocate<V>(1, 1);
    send_bytes(&value, resident.data(), sizeof(V), stream());
    return resident;
  }

  template <class V>
  [[nodiscard]] std::vector<V> read(const buffer<V>& resident) const {
    std::vector<V> values(resident.rows() * resident.cols());
    check(cudaMemcpyAsync(values.data(), resident.data(), values.size() * sizeof(V), cudaMemcpyDeviceToHost,
                          stream()),
          "copy from the GPU");
    finish();
    return values;
  }

 private:
  /// For a few bytes, which may change as soon as it returns.
  void send_bytes(const void* from, void* to, std::size_t bytes, cudaStream_t on) const;

  cuda_backend backend_;
  current_device current_;
  std::unique_ptr<workspace> workspace_;
  device_limits limits_;
};

template <class T>
storage_order order_of(const matrix_ref<T>& matrix) {
  return matrix.is_row_major() ? row_major : column_major;
}

template <class T>
bool is_packed(const matrix_ref<T>& matrix, storage_order order) {
  const matrix_ref<T> lines = order == row_major ? matrix : matrix.transposed();
  return (lines.cols == 1 || lines.col_stride == 1) && (lines.rows == 1 || lines.row_stride == lines.cols);
}

}  // namespace paraxis::detail::cuda
