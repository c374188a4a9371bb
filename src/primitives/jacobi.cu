#include "paraxis/primitives/jacobi/cuda/block_pairs.cuh"
#include "paraxis/primitives/blas/cuda/gemm.cuh"
#include "paraxis/primitives/rotations/householder_tasks.hpp"
#include "paraxis/svd/refinement_tasks.hpp"

namespace paraxis::detail::cuda {

using S = complex_number<double>;

#include "working.inc"

template void kernels::for_entries(index_t, index_t, const copy_entries<S, double>&) const;
template void kernels::for_entries(index_t, index_t, const copy_entries<double, S>&) const;

}  // namespace paraxis::detail::cuda
