#pragma once

#include <paraxis/backend/cuda.hpp>
#include <paraxis/backend/openmp.hpp>
#include <paraxis/backend/serial.hpp>

#include "backend.hpp"

namespace cli {

/// Calls `work` with the library's back end for settings that `start_backend` has accepted.
template <class Work>
auto with_backend(const backend_settings& settings, Work work) {
#ifdef PARAXIS_CLI_CUDA
  if (settings.kind == backend_kind::cuda) return work(paraxis::cuda_backend{});
#endif
  if (settings.kind == backend_kind::serial) return work(paraxis::serial_backend{.simd = settings.simd});
  return work(paraxis::openmp_backend{.threads = settings.threads, .simd = settings.simd});
}

}  // namespace cli
