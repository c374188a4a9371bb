#include "paraxis/primitives/blas/cuda/table_syrk.cuh"

namespace paraxis::detail::cuda {

template std::vector<column_total> kernels::scatter(const mapped_table<float>&, precision,
                                                    const matrix_ref<double>&, const stage&) const;
template void kernels::gram(const mapped_table<float>&, const matrix_ref<double>&, const stage&) const;

}  // namespace paraxis::detail::cuda
