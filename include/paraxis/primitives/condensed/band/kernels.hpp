#pragma once

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/primitives/blas/kernels.hpp"
#include "paraxis/primitives/condensed/band/chase.hpp"

namespace paraxis::detail {

/// A panel's Q = I - V T V'. The matrices are row-major.
template <class R>
struct panel_factors {
  R* taus;
  matrix_ref<R> v;
  matrix_ref<R> v_again;  ///< May be the same as `v`.
  matrix_ref<R> vt;       ///< V T, packed.
};

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/primitives/condensed/band/kernels.inc"
}
namespace cuda {
#include "paraxis/primitives/condensed/band/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class R>
concept band_kernels = real_scalar<R> && blas_kernels<K, R> &&
    requires(const K& k, matrix_ref<R> a, matrix_ref<const R> x, panel_factors<R> q, chase_job<R> job) {
  two_stages_pay(k, a, true, true);
  factor_panel(k, a, q);
  symm(k, x, x, a);
  syr2k(k, x, x, a);
  chase_bulges(k, job);
  apply_chase(k, job, a);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/condensed/band/cpu/back_transform.hpp"
#include "paraxis/primitives/condensed/band/cpu/chase.hpp"
#include "paraxis/primitives/condensed/band/cpu/to_band.hpp"
#endif
