#include <paraxis/device_matrix.hpp>

#include "svd/ours_on_backend.hpp"

namespace paraxis::bench::svd_family {
namespace {

template <class T>
our_run run_on_gpu_as(const row& job, const problem& data) {
  const std::vector<T> entries = data.entries_as<T>(job.order);
  if (job.where == place::gpu_from_host) return time_ours(job, cuda_backend{}, view_of(entries, job));
  const device_matrix<T> resident(view_of(entries, job));
  return time_ours(job, cuda_backend{}, resident.view());
}

}  // namespace

our_run run_ours_on_gpu(const row& job, const problem& data) {
  return data.spec.type == scalar::f32 ? run_on_gpu_as<float>(job, data) : run_on_gpu_as<double>(job, data);
}

}  // namespace paraxis::bench::svd_family
