#pragma once

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/primitives/fft/signals.hpp"
#include "paraxis/primitives/fft/tasks.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/primitives/fft/kernels.inc"
}
namespace cuda {
#include "paraxis/primitives/fft/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K>
concept fft_kernels = any_executor<K> && requires(const K& k, matrix_ref<const double> filters,
                                                  filtering each, summed_correlation summed, stage pass) {
  filter_signals(k, transform_filters(k, filters, 1, 1, 1), each);
  sum_correlations(k, summed, pass);
  run_fourier_pass(k, fourier_pass{});
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/fft/cpu/correlation.hpp"
#include "paraxis/primitives/fft/cpu/stockham.hpp"
#endif
