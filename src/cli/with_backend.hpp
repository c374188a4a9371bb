#pragma once

#include <paraxis/backend/cuda.hpp>
#include <paraxis/backend/openmp.hpp>
#include <paraxis/backend/serial.hpp>

#include "backend.hpp"

#ifdef PARAXIS_CLI_MPI
#include <paraxis/backend/distributed.hpp>
#endif

// Each calls `work` with one of the library's back ends, for settings that `start_backend` has accepted.
namespace cli {

#ifdef PARAXIS_CLI_MPI
/// Set while the ranks share a run on that kind of back end.
template <class Backend>
inline const paraxis::distributed<Backend>* shared_backend = nullptr;
#endif

template <class Work>
auto with_plain_backend(const backend_settings& settings, index_t budget, Work work) {
#ifdef PARAXIS_CLI_CUDA
  if (settings.kind == backend_kind::cuda) return work(paraxis::cuda_backend{.memory_budget = budget});
#endif
  if (settings.kind == backend_kind::serial)
    return work(paraxis::serial_backend{.simd = settings.simd, .memory_budget = budget});
  return work(
      paraxis::openmp_backend{.threads = settings.threads, .simd = settings.simd, .memory_budget = budget});
}

/// For rows that are in memory, on this rank's own cores or GPU.
template <class Work>
auto with_backend(const backend_settings& settings, Work work) {
  return with_plain_backend(settings, 0, [&]<class Backend>(const Backend& plain) {
#ifdef PARAXIS_CLI_MPI
    if (shared_backend<Backend> != nullptr) return work(shared_backend<Backend>->local());
#endif
    return work(plain);
  });
}

/// For the rows of all ranks, within `--memory`.
template <class Work>
auto with_shared_backend(const backend_settings& settings, Work work) {
  return with_plain_backend(settings, settings.library_memory(), [&]<class Backend>(const Backend& plain) {
#ifdef PARAXIS_CLI_MPI
    if (shared_backend<Backend> != nullptr) return work(*shared_backend<Backend>);
#endif
    return work(plain);
  });
}

}  // namespace cli
