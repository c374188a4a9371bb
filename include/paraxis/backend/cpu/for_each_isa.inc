// Compiles the file that PARAXIS_SIMD_SOURCE names once for each instruction set, in a namespace of that
// name. Include it outside any namespace, after simd.hpp and whatever else that file needs. With
// PARAXIS_ONLY_AVX512 defined, it is compiled for that set alone.
//
// A target region is the only way that works: a template called from a function with a target attribute stays
// at the baseline.

#ifdef __clang__
#define PARAXIS_BEGIN_TARGET(features) \
  PARAXIS_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define PARAXIS_END_TARGET PARAXIS_PRAGMA(clang attribute pop)
#else
#define PARAXIS_BEGIN_TARGET(features) PARAXIS_PRAGMA(GCC push_options) PARAXIS_PRAGMA(GCC target(features))
#define PARAXIS_END_TARGET PARAXIS_PRAGMA(GCC pop_options)
#endif

#ifdef __NVCC__  // It calls these pragmas unknown, but hands them on to the host's compiler.
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1675
#endif

// NOLINTBEGIN(readability-duplicate-include)
#ifndef PARAXIS_ONLY_AVX512
#define PARAXIS_VECTOR_BYTES 16
namespace paraxis::detail::cpu::baseline {
#include PARAXIS_SIMD_SOURCE
}
#undef PARAXIS_VECTOR_BYTES
#endif

#if defined(__x86_64__) && !defined(PARAXIS_ONLY_AVX512)
#define PARAXIS_VECTOR_BYTES 32
PARAXIS_BEGIN_TARGET("avx2,fma")
namespace paraxis::detail::cpu::avx2 {
#include PARAXIS_SIMD_SOURCE
}
PARAXIS_END_TARGET
#undef PARAXIS_VECTOR_BYTES
#endif

#ifdef __x86_64__
#define PARAXIS_VECTOR_BYTES 64
PARAXIS_BEGIN_TARGET("avx512f,avx512dq,avx512vl,avx2,fma")
namespace paraxis::detail::cpu::avx512 {
#include PARAXIS_SIMD_SOURCE
}
PARAXIS_END_TARGET
#undef PARAXIS_VECTOR_BYTES
#endif
// NOLINTEND(readability-duplicate-include)

#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif

#undef PARAXIS_END_TARGET
#undef PARAXIS_BEGIN_TARGET
#undef PARAXIS_SIMD_SOURCE
#undef PARAXIS_ONLY_AVX512
