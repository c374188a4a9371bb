#include "paraxis/svd/batched/cuda/batch.cuh"

namespace paraxis::detail::cuda {

template void kernels::solve_batch(const batch_job<float>&, const stage&) const;
template void kernels::solve_batch(const batch_job<double>&, const stage&) const;

}  // namespace paraxis::detail::cuda
