#include "instantiate.hpp"
#include "paraxis/primitives/blas/cuda/table_gemm.cuh"

namespace paraxis::detail::cuda {

PARAXIS_INSTANTIATE(table_gemm<double, double>);
PARAXIS_INSTANTIATE(thin_gemm<double>);

}  // namespace paraxis::detail::cuda
