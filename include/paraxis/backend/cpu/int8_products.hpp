#pragma once

#include <cstdint>
#include <cstring>

#if __has_include(<sys/syscall.h>)
#include <sys/syscall.h>
#include <unistd.h>
#endif

#include "paraxis/backend/cpu/simd.hpp"

// Exact dot products of vectors of signed bytes, by AVX-512 VNNI or by AMX.
namespace paraxis::detail::cpu {

/// The right-hand vectors of a product, in panels of 16. A panel holds the first four entries of each of its
/// vectors, then the next four, and so on, which is how both engines read them.
struct int8_panels {
  static constexpr index_t width = 16;
  static constexpr index_t unit = 32;  ///< Both sides of a product come in multiples of this many vectors.

  std::int8_t* data = nullptr;
  std::int32_t* totals = nullptr;  ///< The sum of each vector's entries.
  index_t length = 0;              ///< Of a vector.

  /// Vectors are padded with zeros to this length.
  [[nodiscard]] index_t depth() const { return round_up(length, 64); }

  void set(index_t vector, const std::int8_t* entries, std::int32_t total) const {
    const index_t words = depth() / 4;
    std::int8_t* to = data + (vector / width * width * words + vector % width) * 4;
    for (index_t word = 0; word < words; ++word) std::memcpy(to + word * width * 4, entries + word * 4, 4);
    totals[vector] = total;
  }

  [[nodiscard]] int8_panels from(index_t vector) const {
    return {data + vector * depth(), totals + vector, length};
  }
};

/// Linux gives the tile registers only to a process that asks. They make its signal frames larger, so this
/// waits until they are needed.
inline bool may_use_tiles() {
#ifdef SYS_arch_prctl
  constexpr int request_permission = 0x1023;
  constexpr int tile_data = 18;
  static const bool is_granted = syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
  return is_granted;
#else
  return false;
#endif
}

/// How to multiply at the level `vnni` or above.
struct int8_engine {
  explicit int8_engine(simd_level level) : uses_tiles(level == simd_level::amx && may_use_tiles()) {}

  /// What to add to each left-hand entry, modulo 256: one of VNNI's operands is unsigned.
  [[nodiscard]] int left_bias() const { return uses_tiles ? 0 : 128; }

  bool uses_tiles;
};

}  // namespace paraxis::detail::cpu

#define PARAXIS_ONLY_AVX512
#define PARAXIS_SIMD_SOURCE "paraxis/backend/cpu/int8_products.inc"
#include "paraxis/backend/cpu/for_each_isa.inc"
