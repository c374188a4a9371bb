#pragma once

#include <algorithm>
#include <utility>

#include "paraxis/backend/cpu/executor.hpp"
#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/primitives/fft/tasks.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/fft/cpu/stockham.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

PARAXIS_INLINE void run_fourier_pass(const executor& cpu, const fourier_pass& pass) {
  const index_t places = pass.length;
  // A band of lanes is narrow enough for its terms to stay in the cache.
  const partition bands{pass.inner, 256};
  cpu.for_rows(bands.count() * places, std::min(pass.inner, bands.piece) * pass.radix,
               [&](index_t first, index_t count) {
                 with_simd(cpu.simd, [&](auto isa) {
                   for (index_t i = first; i < first + count; ++i)
                     sum_place(isa, pass, i % places, bands.first(i / places), bands.size(i / places));
                 });
               });
}

}  // namespace paraxis::detail::cpu
