#include "memory.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <thread>

#ifdef PARAXIS_BENCH_CUDA
#include <paraxis/backend/cuda/session.cuh>
#endif

#include "machine.hpp"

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

double rise_in_peak(const std::function<void()>& work) {
  constexpr char reset_peak = '5';
  std::ofstream("/proc/self/clear_refs") << reset_peak;
  const double before = resident_bytes();
  work();
  return std::max(0.0, peak_resident_bytes() - before);
}

std::optional<double> host_peak_bytes(const std::function<void()>& work) {
  constexpr double counting_slack = 1 << 20;  // Linux gathers each core's count of pages only now and then.
  release_free_heap();
  if (rise_in_peak([] {}) > counting_slack * all_threads()) {
    work();  // Callers count on it as a warm-up.
    return std::nullopt;
  }

  // Freed blocks that stay resident would add several copies of a matrix, by how earlier rows left the heap.
  const std::jthread trimmer([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      release_free_heap();
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  });
  return rise_in_peak(work);
}

#ifdef PARAXIS_BENCH_CUDA
double pool_peak_bytes(const std::function<void()>& work) {
  cudaMemPool_t pool = detail::cuda::session({}).pool();
  std::uint64_t bytes = 0;
  detail::cuda::check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &bytes), "reset a peak");
  work();
  detail::cuda::check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &bytes), "read a peak");
  return static_cast<double>(bytes);
}
#endif

}  // namespace

std::optional<double> peak_bytes_of([[maybe_unused]] place where, const std::function<void()>& work) {
#ifdef PARAXIS_BENCH_CUDA
  if (on_gpu(where)) return pool_peak_bytes(work);
#endif
  return host_peak_bytes(work);
}

}  // namespace paraxis::bench
