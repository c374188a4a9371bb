#include <paraxis/fixed.hpp>

#include "backends.hpp"
#include "svd/ours_on_backend.hpp"
#include "svd/peers.hpp"

namespace paraxis::bench::svd_family {
namespace {

using Eigen::Matrix3f;

void fixed_svd_loop(const float* a, std::ptrdiff_t count, float* u, float* values, float* v) {
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    const auto found = fixed_svd(Matrix3f::Map(a + 9 * index));
    Matrix3f::Map(u + 9 * index) = found.u.as<Matrix3f>();
    std::copy_n(found.values, 3, values + 3 * index);
    Matrix3f::Map(v + 9 * index) = found.v.as<Matrix3f>();
  }
}

void fixed_eigh_loop(const float* a, std::ptrdiff_t count, float* u, float* values, float* /*v*/) {
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    const auto found = fixed_eigh(Matrix3f::Map(a + 9 * index));
    Matrix3f::Map(u + 9 * index) = found.vectors.as<Matrix3f>();
    std::copy_n(found.values, 3, values + 3 * index);
  }
}

template <class T>
our_run run_on_cpu_as(const row& job, const problem& data) {
  const std::vector<T> entries = data.entries_as<T>(job.order);
  return with_cpu_backend(
      job.where, [&](const auto& backend) { return time_ours(job, backend, view_of(entries, job)); });
}

}  // namespace

our_run run_ours_on_cpu(const row& job, const problem& data) {
  if (job.timed == operation::fixed_size) {
    peer_answer run = time_loop(data.spec.is_symmetric ? fixed_eigh_loop : fixed_svd_loop, data, job.plan);
    return {
        run.seconds, std::move(run.answer),
        detail::concat(std::lround(1e9 * run.seconds / static_cast<double>(data.spec.count)), " ns each")};
  }
  return data.spec.type == scalar::f32 ? run_on_cpu_as<float>(job, data) : run_on_cpu_as<double>(job, data);
}

}  // namespace paraxis::bench::svd_family
