#include "paraxis/primitives/rotations/cuda/tsqr.cuh"

namespace paraxis::detail::cuda {

template void kernels::qr_triangle(const mapped_table<float>&, const matrix_ref<double>&, const stage&) const;
template void kernels::qr_triangle(const mapped_table<double>&, const matrix_ref<double>&,
                                   const stage&) const;

}  // namespace paraxis::detail::cuda
