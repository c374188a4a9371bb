#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>

#include "paraxis/primitives/quantiles/cpu/bracket.hpp"
#include "paraxis/primitives/reductions/cpu/panels.hpp"
#include "paraxis/kmeans/cpu/row_tiles.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/primitives/blas/operand.hpp"
#include "paraxis/primitives/rotations/reflector.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/primitives/fft/signals.hpp"
#include "paraxis/core/simd_level.hpp"
#include "paraxis/svd/batched/item.hpp"
#include "paraxis/primitives/jacobi/block_pairs.hpp"
#include "paraxis/primitives/fft/tasks.hpp"

// The kernels in simd/ are written once and compiled here once per instruction set. A target region is the
// only way that works: a template called from a function with a target attribute stays at the baseline.

#define PARAXIS_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define PARAXIS_BEGIN_TARGET(features) \
  PARAXIS_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define PARAXIS_END_TARGET PARAXIS_PRAGMA(clang attribute pop)
#else
#define PARAXIS_BEGIN_TARGET(features) PARAXIS_PRAGMA(GCC push_options) PARAXIS_PRAGMA(GCC target(features))
#define PARAXIS_END_TARGET PARAXIS_PRAGMA(GCC pop_options)
#endif
#define PARAXIS_UNROLL PARAXIS_PRAGMA(GCC unroll 16)

#ifdef __NVCC__  // It calls these pragmas unknown, but hands them on to the host's compiler.
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1675
#endif

namespace paraxis::detail::cpu {

namespace baseline {
inline constexpr int vector_bytes = 16;
inline constexpr int tile_rows = 4;
#include "paraxis/backend/cpu/simd/all.inc"
}  // namespace baseline

// NOLINTBEGIN(readability-duplicate-include)
#ifdef __x86_64__
PARAXIS_BEGIN_TARGET("avx2,fma")
namespace avx2 {
inline constexpr int vector_bytes = 32;
inline constexpr int tile_rows = 4;
#include "paraxis/backend/cpu/simd/all.inc"
}  // namespace avx2
PARAXIS_END_TARGET

PARAXIS_BEGIN_TARGET("avx512f,avx512dq,avx512vl,avx2,fma")
namespace avx512 {
inline constexpr int vector_bytes = 64;
inline constexpr int tile_rows = 8;
#include "paraxis/backend/cpu/simd/all.inc"
}  // namespace avx512
PARAXIS_END_TARGET
#endif
// NOLINTEND(readability-duplicate-include)

/// Calls `body` with the tag of an instruction set. Passing the tag on to a kernel picks that set's version.
template <class Body>
auto with_simd([[maybe_unused]] simd_level level, const Body& body) {
#ifdef __x86_64__
  if (level == simd_level::avx512) return body(avx512::isa{});
  if (level == simd_level::avx2) return body(avx2::isa{});
#endif
  return body(baseline::isa{});
}

inline vector_kernels vector_kernels_for(simd_level level) {
  return with_simd(level, [](auto isa) { return vector_kernels_of(isa); });
}

template <class P, class T>
void load_panels(simd_level level, const mapped_table<T>& block, const panels<P>& to,
                 column_total* totals = nullptr) {
  with_simd(level, [&](auto isa) { load_panels(isa, block, to, totals); });
}

}  // namespace paraxis::detail::cpu

#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif

#undef PARAXIS_UNROLL
#undef PARAXIS_END_TARGET
#undef PARAXIS_BEGIN_TARGET
#undef PARAXIS_PRAGMA
