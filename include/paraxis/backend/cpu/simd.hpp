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

#include "paraxis/backend/cpu/panels.hpp"
#include "paraxis/core/number.hpp"
#include "paraxis/core/scalar.hpp"
#include "paraxis/core/simd_level.hpp"

#define PARAXIS_PRAGMA(text) _Pragma(#text)
#define PARAXIS_UNROLL PARAXIS_PRAGMA(GCC unroll 16)

#define PARAXIS_SIMD_SOURCE "paraxis/backend/cpu/vector.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"

namespace paraxis::detail::cpu {

/// Calls `body` with the tag of an instruction set. Passing the tag on to a kernel picks that set's version.
template <class Body>
auto with_simd([[maybe_unused]] simd_level level, const Body& body) {
#ifdef __x86_64__
  if (level >= simd_level::avx512) return body(avx512::isa{});
  if (level == simd_level::avx2) return body(avx2::isa{});
#endif
  return body(baseline::isa{});
}

inline vector_kernels vector_kernels_for(simd_level level) {
  return with_simd(level, [](auto isa) { return vector_kernels_of(isa); });
}

}  // namespace paraxis::detail::cpu
