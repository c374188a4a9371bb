#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdlib>
#include <thread>
#include <vector>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>

// OpenMP's places. Weak, since a program need not have OpenMP.
extern "C" {
[[gnu::weak]] int paraxis_place_count() __asm__("omp_get_num_places");
[[gnu::weak]] int paraxis_place_size(int place) __asm__("omp_get_place_num_procs");
[[gnu::weak]] void paraxis_place_cores(int place, int* cores) __asm__("omp_get_place_proc_ids");
}
#endif

namespace paraxis::detail {

/// A CPU affinity mask. It is empty where the system does not tell, and then stands for every core.
struct core_set {
  static constexpr int most = 1024;

  std::bitset<most> cores;

  bool operator==(const core_set&) const = default;

  [[nodiscard]] int count() const {
    return static_cast<int>(cores.any() ? cores.count() : std::max(std::thread::hardware_concurrency(), 1U));
  }

  [[nodiscard]] core_set without(int core) const {
    core_set rest = *this;
    if (core >= 0 && core < most) rest.cores[core] = false;
    return rest;
  }

#ifdef __linux__
  /// Process 0 is the calling thread.
  static core_set of_process(int process) {
    core_set found;
    sched_getaffinity(process, sizeof(found.cores), reinterpret_cast<cpu_set_t*>(&found.cores));
    return found;
  }

  /// The cores for the calling thread's team: its affinity mask, or all OpenMP places if OpenMP binds
  /// threads.
  static core_set allowed() {
    static const core_set places = of_places();
    return places.cores.any() ? places : of_process(0);
  }

  /// -1 if it is not known.
  static int current_core() {
    return sched_getcpu();
  }

  /// Sets a thread's affinity to these cores. An empty set leaves it unchanged.
  void bind(pthread_t thread = pthread_self()) const {
    pthread_setaffinity_np(thread, sizeof(cores), reinterpret_cast<const cpu_set_t*>(&cores));
  }

 private:
  static core_set of_places() {
    core_set found;
    // LLVM's OpenMP reports one place for the whole machine even if nothing asks it to bind.
    const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
    const bool may_bind = is_set("OMP_PROC_BIND") || is_set("OMP_PLACES") || is_set("GOMP_CPU_AFFINITY") ||
                          is_set("KMP_AFFINITY");
    for (int place = 0; may_bind && paraxis_place_count != nullptr && place < paraxis_place_count();
         ++place) {
      std::vector<int> numbers(static_cast<std::size_t>(paraxis_place_size(place)));
      paraxis_place_cores(place, numbers.data());
      for (const int core : numbers) found.cores[core % most] = true;
    }
    return found;
  }
#else
  static core_set of_process(int /*process*/) {
    return {};
  }
  static core_set allowed() {
    return {};
  }
  static int current_core() {
    return -1;
  }
  void bind(std::thread::native_handle_type /*thread*/ = {}) const {}
#endif
};

}  // namespace paraxis::detail
