#include "instantiate.hpp"
#include "paraxis/primitives/blas/cuda/table_gemm.cuh"

namespace paraxis::detail::cuda {

PARAXIS_INSTANTIATE(table_gemm<float, double>);
PARAXIS_INSTANTIATE(table_gemm<float, float>);
PARAXIS_INSTANTIATE(thin_gemm<float>);

bool single_precision_pays(const executor& k) {
  return !has_tensor_engine(k.gpu());
}

}  // namespace paraxis::detail::cuda
