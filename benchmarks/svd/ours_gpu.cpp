#include <cstdint>
#include <paraxis/backend/cuda/session.cuh>
#include <paraxis/device_matrix.hpp>

#include "svd/ours_on_backend.hpp"

namespace paraxis::bench::svd_family {
namespace {

template <class T>
our_run run_as(const row& job, const problem& data) {
  const device_matrix<T> resident(side_by_side(data.entries_as<T>(), data.spec));
  // Everything but the results comes from this pool.
  cudaMemPool_t pool = detail::cuda::session({}).pool();
  std::uint64_t peak_bytes = 0;
  detail::cuda::check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak_bytes), "reset a peak");
  our_run run = time_ours(job, cuda_backend{}, resident.view());
  detail::cuda::check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak_bytes), "read a peak");
  if (job.target_workspace)
    run.workspace = static_cast<double>(peak_bytes) / sizeof(T) / static_cast<double>(job.data.entries());
  return run;
}

}  // namespace

our_run run_ours_on_gpu(const row& job, const problem& data) {
  return data.spec.type == scalar::f32 ? run_as<float>(job, data) : run_as<double>(job, data);
}

}  // namespace paraxis::bench::svd_family
