#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "paraxis/core/number.hpp"

// The types of one or two bytes that a table may be stored in. Nothing is computed in them: a float holds
// each of their values exactly. The two structs may alias, since they read the memory of Eigen's and CUDA's
// types.
namespace paraxis::detail {

/// IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
struct __attribute__((may_alias)) float16 {
  std::uint16_t bits;

  PARAXIS_HOST_DEVICE operator float() const {
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    constexpr std::uint32_t rebias = (127U - 15U) << 23U;
    const std::uint32_t magnitude = bits & 0x7fffU;
    const std::uint32_t normal = (magnitude << 13U) + (magnitude >= 0x7c00U ? 2 * rebias : rebias);
    // No operand is a subnormal float, which the processor may be set to read as 0.
    const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    return std::bit_cast<float>((bits & 0x8000U) << 16U | (magnitude < 0x400U ? subnormal : normal));
#endif
  }
};

/// The upper half of a float.
struct __attribute__((may_alias)) bfloat16 {
  std::uint16_t bits;

  PARAXIS_HOST_DEVICE operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }
};

template <class S>
concept narrow_scalar = std::same_as<S, float16> || std::same_as<S, bfloat16> ||
    std::same_as<S, std::int8_t> || std::same_as<S, std::uint8_t>;

/// The type that a stored value is read as.
template <class S>
using widened_type = std::conditional_t<narrow_scalar<S>, float, S>;

}  // namespace paraxis::detail
