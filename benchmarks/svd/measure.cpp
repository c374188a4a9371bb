#include "svd/measure.hpp"

#include <stdexcept>

#include "svd/cublas_product.hpp"
#include "svd/judge.hpp"
#include "svd/native_eigen.hpp"
#include "svd/ours.hpp"
#include "svd/peers.hpp"

namespace paraxis::bench::svd_family {
namespace {

/// The code behind the rows of one place.
struct routines {
  our_run (*run_ours)(const row&, const problem&);
  multiplier multiply;
};

routines routines_of([[maybe_unused]] place where) {
#ifdef PARAXIS_BENCH_CUDA
  if (on_gpu(where)) return {run_ours_on_gpu, multiply_by_cublas};
#endif
  return {run_ours_on_cpu, native::multiply};
}

peer_answer time_peer(rival peer, const problem& data, const schedule& plan, const peer_process& python) {
  switch (peer) {
    case rival::gesdd:
    case rival::gejsv:
    case rival::numpy:
    case rival::torch:
    case rival::lapack_syevd:
    case rival::torch_eigh:
      return time_in_python(python, name_of(peer), data, plan);
    case rival::eigen_bdcsvd:
      return time_eigen_bdcsvd(data, plan);
    case rival::eigen_jacobi_loop:
      return time_eigen_jacobi_loop(data, plan);
    case rival::eigen_fixed_size:
      return time_eigen_fixed_size(data, plan);
    default:
#ifdef PARAXIS_BENCH_CUDA
      return time_cusolver(peer, data, plan);
#else
      throw std::logic_error("cuSOLVER needs a build with CUDA");
#endif
  }
}

}  // namespace

measurement measure_ours(const row& job, const problem& data) {
  const routines here = routines_of(job.where);
  const our_run run = here.run_ours(job, data);
  const double error = error_of(run.answer, data, here.multiply);
  if (!(error <= error_bound(data.spec))) {
    throw std::runtime_error(
        detail::concat("wrong answer: an error of ", error, ", above ", error_bound(data.spec)));
  }
  return {run.seconds, error, run.method, run.sweeps, run.peak_bytes};
}

peer_run measure_peer(rival peer, const row& job, const problem& data, const peer_process& python) {
  const problem share = data.leading(job.peer_sample.value_or(data.spec.count));
  const peer_answer run = time_peer(peer, share, job.plan, python);
  const double scale = static_cast<double>(data.spec.count) / static_cast<double>(share.spec.count);
  return {name_of(peer), scale * run.seconds, error_of(run.answer, share, routines_of(job.where).multiply),
          run.description, run.handicap};
}

}  // namespace paraxis::bench::svd_family
