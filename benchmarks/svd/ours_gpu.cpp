#include <paraxis/device_matrix.hpp>

#include "svd/ours_on_backend.hpp"

namespace paraxis::bench::svd_family {
namespace {

template <class T>
our_run run_as(const row& job, const problem& data) {
  const device_matrix<T> resident(side_by_side(data.entries_as<T>(), data.spec));
  return time_ours(job, cuda_backend{}, resident.view());
}

}  // namespace

our_run run_ours_on_gpu(const row& job, const problem& data) {
  return data.spec.type == scalar::f32 ? run_as<float>(job, data) : run_as<double>(job, data);
}

}  // namespace paraxis::bench::svd_family
