#include "paraxis/primitives/blas/cuda/table_gemm.cuh"

namespace paraxis::detail::cuda {

template bool kernels::multiply(const mapped_table<double>&, const matrix_ref<const double>&, precision,
                                const column_map*, const matrix_ref<float>&, const stage&) const;
template bool kernels::multiply(const mapped_table<double>&, const matrix_ref<const double>&, precision,
                                const column_map*, const matrix_ref<double>&, const stage&) const;

}  // namespace paraxis::detail::cuda
