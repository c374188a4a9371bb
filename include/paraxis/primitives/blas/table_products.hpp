#pragma once

#include <array>
#include <concepts>
#include <span>

#include "paraxis/core/progress.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/primitives/blas/kernels.hpp"
#include "paraxis/primitives/reductions/kernels.hpp"

namespace paraxis::detail {

/// Float products lose digits, so they are used only where they save significant time.
template <class T, table_blas_kernels<T> K>
precision fastest_precision(const K& k, const widening_ref<T>& x, const weight_counts& rows = {}) {
  const bool is_large = x.cols > 16 && x.rows * x.cols >= index_t{1} << 18;
  return std::same_as<T, float> && is_large && rows.faint == 0 && single_precision_pays(k) ? precision::single
                                                                                           : precision::full;
}

/// The precisions to try in turn, until one is accurate enough.
template <class T, table_blas_kernels<T> K>
std::span<const precision> precision_ladder(const K& k, const widening_ref<T>& x, const weight_counts& rows) {
  static constexpr std::array both{precision::single, precision::full};
  return std::span(both).last(fastest_precision(k, x, rows) == precision::single ? 2 : 1);
}

template <class T, class U, table_blas_kernels<T> K>
void finite_gemm(const K& k, const mapped_table<T>& table, const matrix_ref<const double>& factor,
                 precision products, const column_map* maps, const matrix_ref<U>& out,
                 const stage& stage = {}) {
  if (!table_gemm(k, table, factor, products, maps, out, stage)) throw_non_finite<U>(k, table);
}

}  // namespace paraxis::detail
