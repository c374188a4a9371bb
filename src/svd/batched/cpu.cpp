#include "paraxis/svd/batched/kernels.hpp"

#include "instantiate.hpp"
#include "paraxis/svd/batched/cpu/batch.hpp"

namespace paraxis::detail::cpu {

PARAXIS_FOR_REALS(solve_batch);
PARAXIS_INSTANTIATE(solve_batch<std::complex<float>>);
PARAXIS_INSTANTIATE(solve_batch<std::complex<double>>);

}  // namespace paraxis::detail::cpu
