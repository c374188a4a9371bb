#include "machine.hpp"

#include <dlfcn.h>
#include <omp.h>

#include <fstream>
#include <paraxis/backend/cuda.hpp>
#include <paraxis/core/simd_level.hpp>
#include <paraxis/version.hpp>

#ifdef PARAXIS_BENCH_CUDA
#include <cuda_runtime_api.h>
#endif

#include "words.hpp"

namespace paraxis::bench {
namespace {

std::string our_blas() {
#ifdef PARAXIS_USE_LAPACKE
  const auto configuration = reinterpret_cast<const char* (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_config"));
  return configuration != nullptr ? configuration() : "LAPACKE, on a BLAS other than OpenBLAS";
#else
  return "no BLAS";
#endif
}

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
  return omp_get_max_threads();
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

std::string our_software() {
  return concat("paraxis ", version, " on its ", name_of(best_simd_level()), " kernels, built by ",
                our_compilers(), "; ", our_blas());
}

}  // namespace paraxis::bench
