#pragma once

#include <cstdint>

namespace paraxis::detail {

/// SplitMix64's output function.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

/// A counter-based generator, uniform on [-1, 1). It has no state and no rounding, so every thread and back
/// end draws the same values.
constexpr double signed_uniform(std::uint64_t seed, std::uint64_t counter) {
  const std::uint64_t bits = mix_bits(mix_bits(seed) + (counter + 1) * 0x9e3779b97f4a7c15ULL);
  return static_cast<double>(bits >> 11U) * 0x1p-52 - 1;
}

/// The same draw, on [0, 1).
constexpr double unit_uniform(std::uint64_t seed, std::uint64_t counter) {
  return (signed_uniform(seed, counter) + 1) / 2;
}

/// A substream number that no loop counter reaches.
inline constexpr std::uint64_t spare_substream = ~std::uint64_t{0};

/// The seed of another stream, unrelated to this one and to its other substreams.
constexpr std::uint64_t substream(std::uint64_t seed, std::uint64_t number) {
  return mix_bits(mix_bits(seed + 1) ^ mix_bits(number * 0x9e3779b97f4a7c15ULL + 0x2545f4914f6cdd1dULL));
}

}  // namespace paraxis::detail
