#include "paraxis/primitives/jacobi/cuda/block_pairs.cuh"
#include "paraxis/primitives/blas/cuda/gemm.cuh"
#include "paraxis/primitives/rotations/householder_tasks.hpp"
#include "paraxis/svd/refinement_tasks.hpp"

namespace paraxis::detail::cuda {

using S = double;

#include "working.inc"

}  // namespace paraxis::detail::cuda
