// Which GPUs can be used, and how one becomes the current one.

#include "devices.hpp"

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "libraries.hpp"
#include "paraxis/backend/cuda/session.cuh"

namespace paraxis {
namespace detail::cuda {
namespace {

/// Why paraxis cannot run on the card; empty if it can.
std::string lack_of(int device) {
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, device), "describe the GPU");
    return value;
  };
  const int major = attribute(cudaDevAttrComputeCapabilityMajor);
  const int minor = attribute(cudaDevAttrComputeCapabilityMinor);
  if (10 * major + minor < 75)
    return concat("has compute capability ", major, '.', minor, ", and paraxis needs 7.5 or later");
  return attribute(cudaDevAttrMemoryPoolsSupported) != 0 ? "" : "has no memory pools, which paraxis needs";
}

void check_driver(CUresult status) {
  if (status == CUDA_ERROR_OUT_OF_MEMORY) throw out_of_memory("GPU", "CUDA could not start the GPU");
  if (status != CUDA_SUCCESS)
    throw backend_error(concat("CUDA could not start the GPU (status ", status, ")"));
}

/// The context that the CUDA runtime uses. Like the runtime, we never release it.
CUcontext primary_context(int device) {
  static auto* const contexts = new std::map<int, CUcontext>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  CUcontext& context = (*contexts)[device];
  if (context == nullptr) {
    CUdevice handle = 0;
    check_driver(PARAXIS_DRIVER(cuDeviceGet)(&handle, device));
    check_driver(PARAXIS_DRIVER(cuDevicePrimaryCtxRetain)(&context, handle));
  }
  return context;
}

}  // namespace

context_scope::context_scope(int device) : set_current_(PARAXIS_DRIVER(cuCtxSetCurrent)) {
  check_driver(PARAXIS_DRIVER(cuCtxGetCurrent)(&earlier_));
  check_driver(set_current_(primary_context(device)));
}

context_scope::~context_scope() {
  set_current_(earlier_);
}

current_device::current_device(int wanted) {
  int devices = 0;
  int earlier = 0;
  check(cudaGetDeviceCount(&devices), "find a GPU");
  check(cudaGetDevice(&earlier), "find a GPU");
  device_ = wanted == -1 ? earlier : wanted;
  if (device_ < 0 || device_ >= devices)
    throw backend_error(concat("there is no GPU number ", device_, "; this machine has ", devices));
  if (const std::string lack = lack_of(device_); !lack.empty())
    throw backend_error(concat("GPU ", device_, ' ', lack));
  if (device_ == earlier) {
    check(cudaSetDevice(device_), "start the GPU");
  } else {
    other_ = std::make_unique<context_scope>(device_);
  }
}

current_device::~current_device() = default;

std::vector<int> suitable_devices() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) {
    cudaGetLastError();
    return {};
  }
  std::vector<int> devices;
  for (int device = 0; device < count; ++device) {
    if (lack_of(device).empty()) devices.push_back(device);
  }
  return devices;
}

}  // namespace detail::cuda

void require_cuda(const cuda_backend& backend) {
  const detail::cuda::current_device current(backend.device);
  detail::cuda::require_kernels();
}

bool cuda_available(const cuda_backend& backend) try {
  require_cuda(backend);
  return true;
} catch (const error&) {
  return false;
}

}  // namespace paraxis
