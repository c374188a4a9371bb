#include "machine.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <paraxis/backend/cuda.hpp>
#include <thread>

#ifdef PARAXIS_BENCH_CUDA
#include <cuda_runtime_api.h>
#endif

#include "timing.hpp"

namespace paraxis::bench {
namespace {

double resident_bytes() {
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024;
}

void release_free_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

int all_threads() {
  return omp_get_max_threads();
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(": ") + 2);
  }
  return "unknown";
}

std::optional<std::string> gpu_name() {
#ifdef PARAXIS_BENCH_CUDA
  cudaDeviceProp properties{};
  if (cuda_available() && cudaGetDeviceProperties(&properties, 0) == cudaSuccess) return properties.name;
#endif
  return std::nullopt;
}

std::string our_blas() {
#ifdef PARAXIS_USE_LAPACKE
  const auto configuration = reinterpret_cast<const char* (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_config"));
  return configuration != nullptr ? configuration() : "LAPACKE, on a BLAS other than OpenBLAS";
#else
  return "no BLAS";
#endif
}

double read_seconds(std::span<const char> bytes) {
  // One byte brings in its whole cache line, so the instruction set plays no part.
  constexpr std::size_t cache_line = 64;
  [[maybe_unused]] volatile unsigned kept = 0;
  return median_seconds([&] {
    unsigned sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (std::size_t i = 0; i < bytes.size(); i += cache_line) sum += static_cast<unsigned char>(bytes[i]);
    kept = sum;
  });
}

double extra_peak_bytes(const std::function<void()>& work) {
  constexpr char reset_peak = '5';
  std::ofstream("/proc/self/clear_refs") << reset_peak;
  const double before = resident_bytes();
  work();
  return std::max(0.0, peak_resident_bytes() - before);
}

std::optional<double> fresh_peak_bytes(const std::function<void()>& work) {
  constexpr double counting_slack = 1 << 20;  // Linux gathers each core's count of pages only now and then.
  release_free_heap();
  if (extra_peak_bytes([] {}) > counting_slack * all_threads()) return std::nullopt;

  // Freed blocks that stay resident would add several copies of a matrix, by how earlier rows left the heap.
  const std::jthread trimmer([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      release_free_heap();
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  });
  return extra_peak_bytes(work);
}

}  // namespace paraxis::bench
