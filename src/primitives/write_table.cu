#include "paraxis/primitives/reductions/cuda/write_table.cuh"

namespace paraxis::detail::cuda {

template void kernels::copy(const matrix_ref<const float>&, const matrix_ref<float>&) const;
template bool kernels::write_table(const mapped_table<float>&, const matrix_ref<float>&, const stage&) const;
template bool kernels::write_table(const mapped_table<float>&, const matrix_ref<double>&, const stage&) const;
template void kernels::copy(const matrix_ref<const double>&, const matrix_ref<double>&) const;
template bool kernels::write_table(const mapped_table<double>&, const matrix_ref<float>&, const stage&) const;
template bool kernels::write_table(const mapped_table<double>&, const matrix_ref<double>&,
                                   const stage&) const;

}  // namespace paraxis::detail::cuda
