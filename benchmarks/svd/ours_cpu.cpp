#include "svd/ours_on_backend.hpp"

namespace paraxis::bench::svd_family {

our_run run_ours_on_cpu(const row& job, const problem& data) {
  const openmp_backend cpu{.threads = all_threads()};
  if (data.spec.type == scalar::f64) return time_ours(job, cpu, side_by_side(data.entries, data.spec));
  const std::vector<float> entries = data.entries_as<float>();
  return time_ours(job, cpu, side_by_side(entries, data.spec));
}

}  // namespace paraxis::bench::svd_family
