#pragma once

#include <algorithm>
#include <functional>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/matrix_ref.hpp"

namespace paraxis::detail::cpu {

inline constexpr int strip_cols = 32;

}  // namespace paraxis::detail::cpu

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/blas/cpu/strip_product.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// out += a b on one thread, for strips b and out. Meanwhile it prefetches the strip `ahead`.
template <class R>
void add_strip_product(simd_level simd, const matrix_ref<const R>& a, const matrix_ref<const R>& b,
                       const matrix_ref<R>& out, const matrix_ref<const R>& ahead = {}) {
  with_simd(simd, [&](auto isa) { add_strip_product(isa, a, b, out, ahead); });
}

/// Calls `change(strip)` on a row-major copy of each `width` columns, padded with zeros to `height` rows.
template <class R>
void for_each_strip(const executor& cpu, const matrix_ref<R>& target, index_t width, index_t height,
                    const std::function<void(const matrix_ref<R>&)>& change) {
  const partition strips{target.cols, width};
  const buffer<R> scratch = host_buffer<R>(cpu.workers_for(strips.count()) * height, width);
  cpu.for_each(strips.count(), {}, [&](index_t i, int worker) {
    const matrix_ref<R> strip = scratch.ref().middle_rows(worker * height, height);
    const matrix_ref<R> columns = target.middle_cols(strips.first(i), strips.size(i));
    const matrix_ref<R> inside = strip.block(0, 0, columns.rows, columns.cols);
    std::fill_n(strip.data, height * width, R{0});
    executor{cpu.simd}.copy(columns.read_only(), inside);
    change(strip);
    executor{cpu.simd}.copy(inside.read_only(), columns);
  });
}

}  // namespace paraxis::detail::cpu
