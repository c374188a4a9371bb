#include "backends.hpp"
#include "svd/ours_on_backend.hpp"

namespace paraxis::bench::svd_family {
namespace {

template <class T>
our_run run_on_cpu_as(const row& job, const problem& data) {
  const std::vector<T> entries = data.entries_as<T>(job.order);
  return with_cpu_backend(
      job.where, [&](const auto& backend) { return time_ours(job, backend, view_of(entries, job)); });
}

}  // namespace

our_run run_ours_on_cpu(const row& job, const problem& data) {
  return data.spec.type == scalar::f32 ? run_on_cpu_as<float>(job, data) : run_on_cpu_as<double>(job, data);
}

}  // namespace paraxis::bench::svd_family
