#pragma once

#include <concepts>
#include <vector>

#include "paraxis/primitives/blas/cpu/tiled_gemm.hpp"

namespace paraxis::detail::cpu {

PARAXIS_INLINE bool single_precision_pays(const executor& /*cpu*/) {
  return true;
}

/// Calls `body` with a value of the type that products are formed in.
template <class T, class Body>
bool with_precision(precision products, Body body) {
  if constexpr (std::same_as<T, float>) {
    if (products == precision::single) return body(float{});
  }
  return body(double{});
}

template <class T>
std::vector<column_total> syrk_with_totals(const executor& cpu, const mapped_table<T>& z, precision products,
                                           const matrix_ref<double>& out, const stage& stage) {
  std::vector<column_total> totals;
  with_precision<T>(products, [&]<class P>(P /*type*/) {
    return tiled_gemm<P, T, T>(cpu, z, z, true).compute(out, nullptr, stage, &totals);
  });
  return totals;
}

template <class T>
void table_syrk(const executor& cpu, const mapped_table<T>& z, const matrix_ref<double>& out,
                const stage& stage) {
  tiled_gemm<double, T, T>(cpu, z, z, true).compute(out, nullptr, stage);
}

template <class T, class U>
bool table_gemm(const executor& cpu, const mapped_table<T>& z, const matrix_ref<const double>& factor,
                precision products, const column_map* maps, const matrix_ref<U>& out, const stage& stage) {
  if (out.empty()) return true;
  // Computed as its transpose, so that vectors run along the table's rows and a narrow factor wastes no
  // lanes.
  return with_precision<T>(products, [&]<class P>(P /*type*/) {
    return tiled_gemm<P, double, T>(cpu, unmapped(factor), z.transposed(), false)
        .compute(out.transposed(), maps, stage);
  });
}

}  // namespace paraxis::detail::cpu
