#include "paraxis/backend/cuda/block_pairs.cuh"
#include "paraxis/backend/cuda/products.cuh"
#include "paraxis/tasks/householder.hpp"
#include "paraxis/tasks/refinement.hpp"

namespace paraxis::detail::cuda {

using S = complex_number<double>;

#include "working.inc"

template void kernels::for_entries(index_t, index_t, const copy_entries<S, double>&) const;
template void kernels::for_entries(index_t, index_t, const copy_entries<double, S>&) const;

}  // namespace paraxis::detail::cuda
