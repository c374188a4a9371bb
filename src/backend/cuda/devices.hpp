#pragma once

#include <cuda.h>

namespace paraxis::detail::cuda {

/// Makes a GPU's context current for a scope, through the driver API. The runtime API could only restore by
/// `cudaSetDevice`, which creates a context on the earlier GPU: GPU 0, in a thread that had not chosen one.
class context_scope {
 public:
  explicit context_scope(int device);
  ~context_scope();
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;

 private:
  decltype(&cuCtxSetCurrent) set_current_;
  CUcontext earlier_ = nullptr;
};

/// Throws `backend_error` unless this build has code for the current GPU.
void require_kernels();

}  // namespace paraxis::detail::cuda
