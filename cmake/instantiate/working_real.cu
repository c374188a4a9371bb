#include "paraxis/backend/cuda/block_pairs.cuh"
#include "paraxis/backend/cuda/products.cuh"
#include "paraxis/tasks/householder.hpp"
#include "paraxis/tasks/refinement.hpp"

namespace paraxis::detail::cuda {

using S = double;

#include "working.inc"

}  // namespace paraxis::detail::cuda
