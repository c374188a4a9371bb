// Preloaded in place of CUDA's runtime and driver, it shows the cards that $FAKE_GPUS lists by their compute
// capabilities, and reports each context that is opened. No work can be done on them.

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <vector>

namespace {

const std::vector<int>& cards() {
  static const std::vector<int> listed = [] {
    std::istringstream list(std::getenv("FAKE_GPUS"));
    std::vector<int> found;
    for (int capability = 0; list >> capability;) found.push_back(capability);
    return found;
  }();
  return listed;
}

std::array<int, 8> contexts;
thread_local int* current = nullptr;

int* open_context(int device) {
  if (contexts.at(device)++ == 0) std::fprintf(stderr, "context on GPU %d\n", device);
  return &contexts.at(device);
}

/// As in the runtime, a thread without a context gets GPU 0's.
void need_context() {
  if (current == nullptr) current = open_context(0);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(cards().size());
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current != nullptr ? static_cast<int>(current - contexts.data()) : 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  current = open_context(device);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  *value = 1;
  if (attribute == cudaDevAttrComputeCapabilityMajor) *value = cards().at(device) / 10;
  if (attribute == cudaDevAttrComputeCapabilityMinor) *value = cards().at(device) % 10;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, const void* /*kernel*/) {
  need_context();
  return std::getenv("FAKE_GPUS_LACK_KERNELS") != nullptr ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
  need_context();
  return cudaErrorNotSupported;
}

cudaError_t cudaGetLastError() {
  return cudaSuccess;
}

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorNotSupported ? "this GPU is a fake" : "no kernel image";
}

CUresult cuDeviceGet(CUdevice* device, int number) {
  *device = number;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  *context = reinterpret_cast<CUcontext>(open_context(device));
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = reinterpret_cast<CUcontext>(current);
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current = reinterpret_cast<int*>(context);
  return CUDA_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
