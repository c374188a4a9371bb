#pragma once

#include <concepts>
#include <vector>

#include "paraxis/primitives/blas/cpu/thin_gemm.hpp"
#include "paraxis/primitives/blas/cpu/tiled_gemm.hpp"
#include "paraxis/primitives/blas/cpu/unpacked_gemm.hpp"
#include "paraxis/primitives/reductions/kernels.hpp"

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

/// So few rows would fill no vector of a tile, nor pay for packing the factor.
template <class T>
bool has_few_rows(const mapped_table<T>& z, const matrix_ref<const double>& factor) {
  const bool is_small = z.rows() * z.cols() < index_t{1} << 18 && factor.rows * factor.cols <= index_t{1}
                                                                                                   << 20;
  return z.rows() <= 32 && is_small && !factor.empty() && factor.col_stride == 1;
}

/// `table_gemm` on one thread, with products in double.
template <class T, class U>
bool few_rows_gemm(const executor& cpu, const mapped_table<T>& z, const matrix_ref<const double>& factor,
                   const column_map* maps, const matrix_ref<U>& out, const stage& stage) {
  const buffer<double> rows = host_buffer<double>(z.rows(), round_up(z.cols(), panels<double>::width));
  const buffer<double> sums = host_buffer<double>(z.rows(), factor.cols);
  load_panels(cpu.simd, z, panels<double>::by_rows(rows.data(), rows.cols()));
  with_simd(cpu.simd, [&](auto isa) { unpacked_gemm(isa, rows.cref(), factor, sums.ref()); });
  return write_table(cpu, mapped_table<double>{sums.cref(), maps}, out, stage);
}

template <class T, class U>
bool table_gemm(const executor& cpu, const mapped_table<T>& z, const matrix_ref<const double>& factor,
                precision products, const column_map* maps, const matrix_ref<U>& out, const stage& stage) {
  if (out.empty()) return true;
  if (has_few_rows(z, factor)) return few_rows_gemm(cpu, z, factor, maps, out, stage);
  // Computed as its transpose, so that vectors run along the table's rows and a narrow factor wastes no
  // lanes.
  return with_precision<T>(products, [&]<class P>(P /*type*/) {
    return tiled_gemm<P, double, T>(cpu, unmapped(factor), z.transposed(), false)
        .compute(out.transposed(), maps, stage);
  });
}

template <class T>
void thin_gemm(const executor& cpu, const mapped_table<T>& z, const matrix_ref<const double>& x,
               const matrix_ref<double>& out) {
  if (thin_product<T>::suits(z, x.cols)) return thin_product<T>(cpu, z).compute(x, out, assigning);
  static_cast<void>(table_gemm(cpu, z, x, precision::full, nullptr, out, {}));
}

}  // namespace paraxis::detail::cpu
