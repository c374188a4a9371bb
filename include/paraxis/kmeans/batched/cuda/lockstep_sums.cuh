#pragma once

#include "paraxis/kmeans/batched/lockstep_fit.hpp"
#include "paraxis/kmeans/cuda/exact_sums.cuh"

namespace paraxis::detail::cuda {

/// The `exact_sums` of every fit.
struct lockstep_sums {
  matrix_ref<exact_sums::word> words;  ///< Two rows for each fit, with as many entries as its `sums`.
  int digits;

  template <class T>
  [[nodiscard]] __device__ exact_sums of(const lockstep_fit<T>& fit) const {
    return {&words(2 * fit.number, 0), &words(2 * fit.number + 1, 0),
            fit.magnitudes(),          fit.sums.rows,
            fit.table.cols(),          digits};
  }

  /// Rounds one of a fit's sums to double.
  template <class T>
  __device__ void operator()(const lockstep_fit<T>& fit, index_t entry) const {
    if (entry >= words.cols) return;
    const int cluster = static_cast<int>(entry) / static_cast<int>(fit.sums.cols);
    fit.sums.data[entry] = of(fit)(cluster, entry - cluster * fit.sums.cols);
  }
};

}  // namespace paraxis::detail::cuda
