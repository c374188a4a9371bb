#include "instantiate.hpp"
#include "paraxis/svd/batched/cuda/batch.cuh"

namespace paraxis::detail::cuda {

PARAXIS_INSTANTIATE(solve_batch<std::complex<float>>);
PARAXIS_INSTANTIATE(solve_batch<std::complex<double>>);

}  // namespace paraxis::detail::cuda
