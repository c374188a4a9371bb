#include "paraxis/backend/cuda/session.cuh"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "workspace.hpp"

namespace paraxis::detail::cuda {
namespace {

/// Calls `allocate(&memory, size)`, and turns a shortage into an error that says how much was needed.
template <class Allocate>
void* device_memory(const session& gpu, double bytes, Allocate allocate) {
  if (bytes > static_cast<double>(gpu.limits().memory_bytes)) throw out_of_memory(bytes, "GPU");
  void* memory = nullptr;
  const auto size = std::max<std::size_t>(static_cast<std::size_t>(bytes), 1);
  cudaError_t status = allocate(&memory, size);
  if (status == cudaErrorMemoryAllocation) {
    gpu.finish();
    gpu.resources().results().clear();
    check(cudaMemPoolTrimTo(gpu.pool(), 0), "release spare memory");
    status = allocate(&memory, size);
    cudaGetLastError();
  }
  if (status == cudaErrorMemoryAllocation) throw out_of_memory(bytes, "GPU");
  check(status, "allocate memory");
  return memory;
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears the error, so that the program's own checks do not report it again.
  if (status == cudaErrorMemoryAllocation) throw out_of_memory("GPU", concat("CUDA could not ", action));
  throw backend_error(concat("CUDA could not ", action, ": ", cudaGetErrorString(status)));
}

session::session(const cuda_backend& backend) : backend_(backend), current_(backend.device) {
  finish();  // Host reads are not stream-ordered, and earlier work may still be writing the matrices.
  workspace_ = workspace::borrow(device());
  limits_ = workspace_->limits();
}

session::~session() {
  cudaStreamSynchronize(stream());
  const std::size_t kept_between_calls = limits().memory_bytes / 64;
  cudaMemPoolTrimTo(pool(), kept_between_calls);
  workspace::give_back(std::move(workspace_));
}

void session::shrink_to(int multiprocessors, std::size_t shared_bytes) {
  limits_.multiprocessors = std::min(limits_.multiprocessors, multiprocessors);
  limits_.shared_bytes = std::min(limits_.shared_bytes, shared_bytes);
}

double session::affordable(double wanted) const {
  return backend_.memory_budget > 0 ? std::min(wanted, static_cast<double>(backend_.memory_budget) / 8)
                                    : wanted;
}

cudaMemPool_t session::pool() const {
  return workspace_->pool();
}

void session::finish() const {
  check(cudaStreamSynchronize(stream()), "finish its work");
}

allocation session::allocate_bytes(double bytes) const {
  void* memory = device_memory(*this, bytes, [&](void** result, std::size_t size) {
    return cudaMallocFromPoolAsync(result, size, pool(), stream());
  });
  const auto release = [](void* released, void* owner) {
    cudaFreeAsync(released, static_cast<cudaStream_t>(owner));
  };
  return {memory, {release, stream()}};
}

allocation session::allocate_lasting(double bytes) const {
  result_cache& cache = workspace_->results();
  void* memory = device_memory(*this, bytes,
                               [&](void** result, std::size_t size) { return cache.allocate(result, size); });
  const auto release = [](void* released, void* owner) {
    static_cast<result_cache*>(owner)->release(released);
  };
  return {memory, {release, &cache}};
}

void session::require_placed(const void* data, bool on_device) const {
  cudaPointerAttributes place{};
  check(cudaPointerGetAttributes(&place, data), "locate a matrix");
  if (on_device && place.type == cudaMemoryTypeUnregistered) {
    throw invalid_input("a device view points to host memory; use host_view");
  }
  if (place.type != cudaMemoryTypeDevice) return;
  if (!on_device) throw invalid_input("a host view points to GPU memory; use device_view");
  if (place.device != device()) {
    throw invalid_input(
        concat("a matrix lies on GPU ", place.device, ", but the back end runs on GPU ", device()));
  }
}

cudaStream_t session::upload_stream() const {
  return workspace_->upload_stream();
}

void session::order(cudaStream_t waiting, cudaStream_t awaited) const {
  check(cudaEventRecord(workspace_->ordering_event(), awaited), "order its streams");
  check(cudaStreamWaitEvent(waiting, workspace_->ordering_event(), 0), "order its streams");
}

executor::executor(const cuda_backend& backend) : session_(std::make_shared<session>(backend)) {}

void executor::shrink_to(int multiprocessors, std::size_t shared_bytes) const {
  session_->shrink_to(multiprocessors, shared_bytes);
}

allocation executor::allocate_bytes(double bytes) const {
  return session_->allocate_bytes(bytes);
}

allocation executor::allocate_lasting(double bytes) const {
  return session_->allocate_lasting(bytes);
}

void executor::require_placed(const void* data, bool on_device) const {
  session_->require_placed(data, on_device);
}

void executor::finish() const {
  session_->finish();
}

int executor::device() const {
  return session_->device();
}

double executor::spare_bytes() const {
  constexpr const char* action = "measure its free memory";
  std::size_t free = 0;
  std::size_t total = 0;
  std::uint64_t pooled = 0;
  std::uint64_t in_use = 0;
  check(cudaMemGetInfo(&free, &total), action);
  check(cudaMemPoolGetAttribute(session_->pool(), cudaMemPoolAttrReservedMemCurrent, &pooled), action);
  check(cudaMemPoolGetAttribute(session_->pool(), cudaMemPoolAttrUsedMemCurrent, &in_use), action);
  return static_cast<double>(free + pooled) - static_cast<double>(in_use);
}

executor executor::on_upload_stream() const {
  // A new thread starts on GPU 0, and the stream would be made there.
  check(cudaSetDevice(device()), "start the GPU");
  return executor(cuda_backend{session_->upload_stream(), device()});
}

}  // namespace paraxis::detail::cuda
