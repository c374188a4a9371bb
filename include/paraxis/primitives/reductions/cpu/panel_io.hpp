#pragma once

#include "paraxis/backend/cpu/simd.hpp"
#include "paraxis/backend/cpu/widen.hpp"
#include "paraxis/data/mapped_table.hpp"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/reductions/cpu/load_panels.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

#define PARAXIS_SIMD_SOURCE "paraxis/primitives/reductions/cpu/store_tile.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// Packs a block of a table, applying its maps, and adds to the column `totals` if they are given.
template <class P, class T>
void load_panels(simd_level level, const mapped_table<T>& block, const panels<P>& to,
                 column_total* totals = nullptr) {
  block.values.visit([&](const auto& stored) {
    with_simd(level, [&](auto isa) { load_panels(isa, block, stored, to, totals); });
  });
}

}  // namespace paraxis::detail::cpu
