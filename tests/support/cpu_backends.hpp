#pragma once

#include <string>
#include <vector>

#include "paraxis/backend/openmp.hpp"
#include "paraxis/backend/serial.hpp"

namespace paraxis::test {

/// The serial and OpenMP back ends differ only in the value of their executor. One type for both halves the
/// templates to compile.
struct cpu_backend {
  std::string name;
  detail::cpu::executor executor;
  index_t memory_budget = 0;
};

cpu_backend serial_cpu(simd_level simd = simd_level::automatic);
cpu_backend openmp_cpu(int threads = 0, simd_level simd = simd_level::automatic);

std::vector<simd_level> supported_simd_levels();

/// At each SIMD level: serial, and threaded.
std::vector<cpu_backend> every_cpu();

}  // namespace paraxis::test

template <>
struct paraxis::detail::backend_traits<paraxis::test::cpu_backend> {
  static cpu::executor executor(const test::cpu_backend& backend) { return backend.executor; }
};
