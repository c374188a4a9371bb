#include "instantiate.hpp"
#include "paraxis/primitives/blas/cuda/table_syrk.cuh"

namespace paraxis::detail::cuda {

PARAXIS_INSTANTIATE(syrk_with_totals<double>);
PARAXIS_INSTANTIATE(table_syrk<double>);

}  // namespace paraxis::detail::cuda
