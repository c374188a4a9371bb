#pragma once

#include "paraxis/primitives/condensed/band/cuda/back_transform.cuh"
#include "paraxis/primitives/condensed/band/cuda/chase.cuh"
#include "paraxis/primitives/condensed/band/cuda/panel.cuh"

namespace paraxis::detail::cuda {

/// One stage is quicker until much of the matrix spills out of shared memory. Two need all the blocks of a
/// panel, and of the chase, to run at once.
template <class R>
bool two_stages_pay(const executor& k, const matrix_ref<R>& a, bool is_symmetric, bool /*wants_vectors*/) {
  const session& gpu = k.gpu();
  const double chip_bytes = static_cast<double>(gpu.limits().shared_bytes) * gpu.limits().multiprocessors;
  const auto fits = [&](auto kernel, const launch_shape& shape) {
    return shape.blocks <= blocks_at_once(gpu, kernel, shape);
  };
  return a.cols > 2 * band_width && bytes_of<R>(a.rows, a.cols) * (is_symmetric ? 1 : 2) > 1.7 * chip_bytes &&
         fits(panel_kernel<R>, panel_shape(a.rows)) && fits(chase_kernel<R>, chase_shape<R>(a.cols));
}

// Both triangles are kept, so each of these is one gemm.

template <class R>
void symm(const executor& k, const matrix_ref<const R>& a, const matrix_ref<const R>& x,
          const matrix_ref<R>& out) {
  gemm(k, as_is(a), as_is(x), out, assigning);
}

template <class R>
void syr2k(const executor& k, const matrix_ref<const R>& left, const matrix_ref<const R>& right,
           const matrix_ref<R>& a) {
  gemm(k, as_is(left), adjoint(right), a, subtracting);
}

}  // namespace paraxis::detail::cuda
