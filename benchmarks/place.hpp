#pragma once

#include <string>

namespace paraxis::bench {

/// Where a row runs, and where its data is when the clock starts.
enum class place {
  serial,
  cpu,  ///< On all threads.
  gpu,
  gpu_from_host,
  gpu_slow_fp64  ///< As `gpu`, with the kernels of cards whose FP64 is slow.
};

constexpr bool on_gpu(place where) {
  return where != place::serial && where != place::cpu;
}

constexpr const char* folder_of(place where) {
  if (on_gpu(where)) return "gpu";
  return where == place::serial ? "serial" : "cpu";
}

/// Such as "gpu/WORKLOAD/from_host".
inline std::string placed_name(place where, const std::string& workload) {
  const std::string name = folder_of(where) + ('/' + workload);
  if (where == place::gpu_from_host) return name + "/from_host";
  return where == place::gpu_slow_fp64 ? name + "/no_fp64_tensor" : name;
}

}  // namespace paraxis::bench
