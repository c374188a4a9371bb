#pragma once

#include <initializer_list>
#include <string_view>

namespace paraxis {

/// The instruction set that CPU kernels run on. It is chosen at run time, whatever the compiler's flags.
/// Each level includes the ones before it.
enum class simd_level {
  automatic,  ///< The best that the processor has.
  baseline,   ///< 16-byte vectors: SSE2, NEON.
  avx2,       ///< 32-byte vectors, with FMA.
  avx512,     ///< 64-byte vectors: AVX-512 F, DQ and VL.
  vnni,       ///< With AVX-512 VNNI, whose products of bytes serve k-means.
  amx,        ///< With AMX's products of bytes, for PCA too. It runs as `vnni` if the system refuses the tile
              ///< registers.
};

#ifdef __x86_64__
namespace detail {

/// `__builtin_cpu_supports` lacks AMX in older compilers. Only a processor with AVX-512 may be asked.
inline bool has_amx_int8() {
  static const bool answer = [] {
    unsigned registers[4] = {7, 0, 0, 0};
    asm("cpuid" : "+a"(registers[0]), "=b"(registers[1]), "+c"(registers[2]), "=d"(registers[3]));
    constexpr unsigned tile_and_int8 = 3U << 24U;
    return (registers[3] & tile_and_int8) == tile_and_int8;
  }();
  return answer;
}

}  // namespace detail
#endif

/// Whether this processor can run the level.
inline bool simd_supported(simd_level level) {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (level == simd_level::avx2) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (level == simd_level::avx512) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
  }
  if (level == simd_level::vnni)
    return simd_supported(simd_level::avx512) && __builtin_cpu_supports("avx512vnni");
  if (level == simd_level::amx) return simd_supported(simd_level::vnni) && detail::has_amx_int8();
#endif
  return level == simd_level::automatic || level == simd_level::baseline;
}

/// The level that `automatic` stands for on this processor.
inline simd_level best_simd_level() {
  for (const simd_level level : {simd_level::amx, simd_level::vnni, simd_level::avx512, simd_level::avx2}) {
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
    case simd_level::vnni:
      return "vnni";
    case simd_level::amx:
      return "amx";
    default:
      return "automatic";
  }
}

}  // namespace paraxis
