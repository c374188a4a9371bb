#include "instantiate.hpp"
#include "paraxis/svd/batched/cuda/batch.cuh"

namespace paraxis::detail::cuda {

PARAXIS_FOR_REALS(solve_batch);

}  // namespace paraxis::detail::cuda
