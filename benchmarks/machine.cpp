#include "machine.hpp"

#include <omp.h>

#include <fstream>
#include <paraxis/backend/cuda.hpp>
#include <paraxis/core/simd_level.hpp>
#include <paraxis/version.hpp>

#ifdef PARAXIS_BENCH_CUDA
#include <cuda_runtime_api.h>
#include <algorithm>
#include <cstdlib>
#include <paraxis/core/resources.hpp>
#endif

#include "words.hpp"

namespace paraxis::bench {
namespace {

std::string our_compilers() {
#ifdef __clang__
  std::string names = concat("Clang ", __clang_major__, '.', __clang_minor__);
#else
  std::string names = concat("g++ ", __GNUC__, '.', __GNUC_MINOR__);
#endif
#ifdef PARAXIS_BENCH_CUDA
  names += concat(" and CUDA ", CUDART_VERSION / 1000, '.', CUDART_VERSION % 1000 / 10);
#endif
  return names;
}

std::optional<std::string> find_gpu() {
#ifdef PARAXIS_BENCH_CUDA
  cudaDeviceProp properties{};
  if (cuda_available() && cudaGetDeviceProperties(&properties, 0) == cudaSuccess) return properties.name;
#endif
  return std::nullopt;
}

}  // namespace

int all_threads() {
  return std::min(omp_get_max_threads(), detail::default_threads());
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  std::string model;
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    // A virtual machine often gives a bare brand, and then only the numbers tell processors apart.
    if (line.starts_with("cpu family")) model += " (family " + line.substr(colon + 2);
    if (line.starts_with("model\t")) model += ", model " + line.substr(colon + 2) + ')';
    if (line.starts_with("model name")) return line.substr(colon + 2) + model;
  }
  return "unknown";
}

const std::optional<std::string>& gpu_name() {
  static const std::optional<std::string> name = find_gpu();
  return name;
}

const char* program_path(const char* variable, const char* built) {
  const char* named = std::getenv(variable);
  return named != nullptr ? named : built;
}

std::string our_software() {
  return concat("paraxis ", version, " on its ", name_of(best_simd_level()), " kernels, built by ",
                our_compilers());
}

}  // namespace paraxis::bench
