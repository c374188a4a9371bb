#pragma once

#include <cstdint>

#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/core/widening_ref.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/backend/cpu/widen.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// A block as `T`: in place, unless it is narrow. Then it is packed into `scratch`, in the order that it has.
template <class T>
matrix_ref<const T> widened_block([[maybe_unused]] simd_level level, const widening_ref<T>& block,
                                  [[maybe_unused]] T* scratch) {
  if constexpr (std::is_same_v<T, float>) {
    if (block.is_narrow()) {
      const matrix_ref<T> to = packed_ref(scratch, block.rows, block.cols, block.order());
      block.visit_narrow(
          [&](const auto& from) { with_simd(level, [&](auto isa) { widen_block(isa, from, to); }); });
      return to;
    }
  }
  return block.wide();
}

}  // namespace paraxis::detail::cpu
