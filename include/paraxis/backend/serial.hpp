#pragma once

#include "paraxis/core/config.hpp"

PARAXIS_BEGIN_HEADER

#include "paraxis/backend/common/executor.hpp"
#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/core/simd_level.hpp"

namespace paraxis {

/// Runs on the calling thread alone.
struct serial_backend {
  simd_level simd = simd_level::automatic;
  index_t memory_budget = 0;  ///< The most bytes that a call may take for rows; 0 sets no limit.
};

template <>
struct detail::backend_traits<serial_backend> {
  static cpu::executor executor(const serial_backend& backend) { return cpu::serial_executor(backend.simd); }
};

}  // namespace paraxis

PARAXIS_END_HEADER
