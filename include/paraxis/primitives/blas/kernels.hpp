#pragma once

#include <vector>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cuda.hpp"
#include "paraxis/primitives/blas/operand.hpp"
#include "paraxis/primitives/reductions/kernels.hpp"

namespace paraxis::detail {

// NOLINTBEGIN(readability-duplicate-include)
namespace cpu {
#include "paraxis/primitives/blas/kernels.inc"
}
namespace cuda {
#include "paraxis/primitives/blas/kernels.inc"
}
// NOLINTEND(readability-duplicate-include)

template <class K, class T>
concept table_blas_kernels = column_kernels<K, T> &&
    requires(const K& k, mapped_table<T> z, matrix_ref<double> out, stage pass) {
  single_precision_pays(k);
  syrk_with_totals(k, z, precision::full, out, pass);
  table_syrk(k, z, out, pass);
  table_gemm(k, z, out, precision::full, nullptr, out, pass);
  thin_gemm(k, z, out, out);
};

template <class K, class S>
concept blas_kernels = any_executor<K> &&
    requires(const K& k, operand<S> a, matrix_ref<S> out, gemv_job<S> job) {
  gemm(k, a, a, out, adding);
  gemm_batched(k, a, a, out, adding, gemm_strides{});
  gemv_pair(k, job, job);
  hemv(k, a.values, out.data, out.data);
  herk(k, a.values, out);
};

}  // namespace paraxis::detail

#ifndef PARAXIS_COMPILED
#include "paraxis/primitives/blas/cpu/gemm.hpp"
#include "paraxis/primitives/blas/cpu/table_gemm.hpp"
#endif
