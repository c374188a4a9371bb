#pragma once

#include <paraxis/backend/cuda.hpp>
#include <paraxis/backend/openmp.hpp>
#include <paraxis/backend/serial.hpp>

#include "machine.hpp"
#include "place.hpp"

namespace paraxis::bench {

template <class Backend>
inline constexpr bool is_gpu = detail::executor_of<Backend>::on_device;

inline cuda_backend gpu_backend_of(place where) {
  return {.fp64_tensor_cores = where != place::gpu_slow_fp64};
}

template <class Use>
auto with_cpu_backend(place where, const Use& use) {
  return where == place::serial ? use(serial_backend{}) : use(openmp_backend{.threads = all_threads()});
}

template <class Use>
auto with_backend(place where, const Use& use) {
#ifdef PARAXIS_BENCH_CUDA
  if (on_gpu(where)) return use(gpu_backend_of(where));
#endif
  return with_cpu_backend(where, use);
}

}  // namespace paraxis::bench
