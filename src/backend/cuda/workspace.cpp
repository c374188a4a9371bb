#include "workspace.hpp"

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace paraxis::detail::cuda {

namespace {

void* pinned_memory(std::size_t bytes) {
  void* pinned = nullptr;
  const cudaError_t status = cudaMallocHost(&pinned, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw out_of_memory(static_cast<double>(bytes), "host");
  }
  check(status, "pin host memory");
  return pinned;
}

}  // namespace

struct workspace::registry {
  static registry& instance() {
    static auto* const only = new registry;
    return *only;
  }

  std::mutex mutex;
  std::map<int, device_state> devices;
  std::multimap<int, std::unique_ptr<workspace>> idle;
};

workspace::device_state workspace::open(int device) {
  cudaDeviceProp properties{};
  int fp64_slowdown = 0;
  check(cudaGetDeviceProperties(&properties, device), "describe the GPU");
  check(cudaDeviceGetAttribute(&fp64_slowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, device),
        "describe the GPU");
  device_state state{device,
                     {.multiprocessors = properties.multiProcessorCount,
                      .shared_bytes = properties.sharedMemPerBlockOptin,
                      .memory_bytes = properties.totalGlobalMem,
                      .has_quick_fp64 = fp64_slowdown <= 4}};

  // A pool of our own leaves the settings of the program's default pool alone.
  cudaMemPoolProps pool{};
  pool.allocType = cudaMemAllocationTypePinned;
  pool.location = {cudaMemLocationTypeDevice, device};
  check(cudaMemPoolCreate(&state.pool, &pool), "create a memory pool");
  // Otherwise each wait within a call would release memory that the call then maps again.
  std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(state.pool, cudaMemPoolAttrReleaseThreshold, &unlimited),
        "set up a memory pool");
  state.results = std::make_shared<result_cache>(device, state.limits.memory_bytes / 128);
  return state;
}

std::unique_ptr<workspace> workspace::borrow(int device) {
  registry& all = registry::instance();
  const std::lock_guard lock(all.mutex);
  if (auto node = all.idle.extract(device)) return std::move(node.mapped());
  if (!all.devices.contains(device)) all.devices.emplace(device, open(device));
  return std::unique_ptr<workspace>(new workspace(all.devices.at(device)));
}

void workspace::give_back(std::unique_ptr<workspace> idle) {
  registry& all = registry::instance();
  const std::lock_guard lock(all.mutex);
  const int device = idle->shared_.device;
  all.idle.emplace(device, std::move(idle));
}

cudaStream_t workspace::upload_stream() {
  if (upload_stream_ == nullptr) {
    check(cudaStreamCreateWithFlags(&upload_stream_, cudaStreamNonBlocking), "create a stream");
  }
  return upload_stream_;
}

cudaEvent_t workspace::ordering_event() {
  if (ordering_event_ == nullptr) {
    check(cudaEventCreateWithFlags(&ordering_event_, cudaEventDisableTiming), "create an event");
  }
  return ordering_event_;
}

cusolverDnHandle_t workspace::solver(cudaStream_t stream) {
  if (solver_ == nullptr) {
    cusolverDnHandle_t made = nullptr;
    check(PARAXIS_CUSOLVER(cusolverDnCreate)(&made), "start");
    solver_ = made;
  }
  check(PARAXIS_CUSOLVER(cusolverDnSetStream)(solver_, stream), "take the stream");
  return solver_;
}

cublasHandle_t workspace::blas(cudaStream_t stream) {
  if (blas_ == nullptr) {
    cublasHandle_t made = nullptr;
    check(PARAXIS_CUBLAS(cublasCreate_v2)(&made), "start");
    blas_ = made;
  }
  check(PARAXIS_CUBLAS(cublasSetStream_v2)(blas_, stream), "take the stream");
  return blas_;
}

staging_slot workspace::next_slot() {
  staging_slot& slot = slots_[slots_used_++ % slots_.size()];
  if (slot.done == nullptr)
    check(cudaEventCreateWithFlags(&slot.done, cudaEventDisableTiming), "create an event");
  if (slot.memory == nullptr) slot.memory = pinned_memory(staging_slot::bytes);
  check(cudaEventSynchronize(slot.done), "finish a copy");
  return slot;
}

void* workspace::small_staging(std::size_t bytes, cudaStream_t stream) {
  if (small_staging_ == nullptr) small_staging_ = static_cast<char*>(pinned_memory(small_staging_bytes));
  if (small_staging_used_ + bytes > small_staging_bytes) {
    // Earlier calls synchronised their own streams when they ended.
    check(cudaStreamSynchronize(stream), "finish a copy");
    if (upload_stream_ != nullptr) check(cudaStreamSynchronize(upload_stream_), "finish a copy");
    small_staging_used_ = 0;
  }
  constexpr std::size_t alignment = 256;
  return small_staging_ + std::exchange(small_staging_used_, small_staging_used_ + (bytes + alignment - 1) /
                                                                                       alignment * alignment);
}

}  // namespace paraxis::detail::cuda
