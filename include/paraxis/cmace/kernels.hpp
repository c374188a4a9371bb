#pragma once

#include <cstdint>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/cmace/correntropy_tasks.hpp"
#include "paraxis/primitives/blas/kernels.hpp"
#include "paraxis/primitives/fft/kernels.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/cmace/kernels.inc"
}
namespace cuda {
#include "paraxis/cmace/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K>
concept filter_kernels = blas_kernels<K, double> && fft_kernels<K> &&
    requires(const K& k, matrix_ref<const std::uint8_t> images, double* sums, compare_signal_pair pair,
             normal_draws draws) {
  look_up(k, images, sums, sums);
  run_task(k, pair);
  run_task(k, draws);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/cmace/cpu/gaussian.hpp"
#include "paraxis/cmace/cpu/look_up.hpp"
#endif
