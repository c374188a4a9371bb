#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/backend/cpu/configuration.hpp"
#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/core/simd_level.hpp"

namespace paraxis {
inline namespace PARAXIS_CONFIGURATION {

/// Runs on as many threads as OpenMP's settings allow, or on one in a program built without OpenMP.
struct openmp_backend {
  int threads = 0;  ///< 0 takes OMP_NUM_THREADS, or else the cores that affinity and a container leave.
  simd_level simd = simd_level::automatic;
  index_t memory_budget = 0;  ///< The most bytes that a call may take for rows; 0 sets no limit.
};

}  // namespace PARAXIS_CONFIGURATION

using default_backend = openmp_backend;

template <>
struct detail::backend_traits<openmp_backend> {
  static cpu::executor executor(const openmp_backend& backend) {
    return cpu::threaded_executor(backend.simd, backend.threads);
  }
};

}  // namespace paraxis

PARAXIS_END_HEADER
