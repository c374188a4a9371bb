#pragma once

#include <initializer_list>
#include <string_view>

namespace paraxis {

/// The instruction set that CPU kernels run on. It is chosen at run time, whatever the compiler's flags.
enum class simd_level {
  automatic,  ///< The best that the processor has.
  baseline,   ///< 16-byte vectors: SSE2, NEON.
  avx2,       ///< 32-byte vectors, with FMA.
  avx512,     ///< 64-byte vectors: AVX-512 F, DQ and VL.
};

/// Whether this processor can run the level.
inline bool simd_supported(simd_level level) {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (level == simd_level::avx2) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (level == simd_level::avx512) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
  }
#endif
  return level == simd_level::automatic || level == simd_level::baseline;
}

/// The level that `automatic` stands for on this processor.
inline simd_level best_simd_level() {
  for (const simd_level level : {simd_level::avx512, simd_level::avx2}) {
    if (simd_supported(level)) return level;
  }
  return simd_level::baseline;
}

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(simd_level level) {
  switch (level) {
    case simd_level::baseline:
      return "baseline";
    case simd_level::avx2:
      return "avx2";
    case simd_level::avx512:
      return "avx512";
    default:
      return "automatic";
  }
}

}  // namespace paraxis
