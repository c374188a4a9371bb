#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

// From version 17, Clang removes even a test of a number's bits, and takes any infinity for unreachable code.
#if defined(__clang__) && __clang_major__ >= 17 && __FINITE_MATH_ONLY__
#error \
    "paraxis: with -ffast-math or -ffinite-math-only, Clang removes the checks for NaN; add -fno-finite-math-only"
#endif

namespace paraxis::detail {

template <class T>
concept real_scalar = std::same_as<T, float> || std::same_as<T, double>;

template <std::floating_point T>
inline constexpr const char* scalar_name = std::same_as<T, float>    ? "float"
                                           : std::same_as<T, double> ? "double"
                                                                     : "long double";

/// In the sign rule, entries whose relative difference is below this count as equal.
template <std::floating_point T>
inline constexpr double sign_tie = std::same_as<T, float> ? 4e-6 : 1e-10;

inline constexpr std::uint64_t exponent_bits = 0x7ffULL << 52U;

/// Reads the exponent's bits, because -ffast-math compiles std::isfinite to `true`.
constexpr bool is_finite(double value) {
  return (std::bit_cast<std::uint64_t>(value) & exponent_bits) != exponent_bits;
}

constexpr bool is_finite_float(float value) {
  constexpr std::uint32_t exponent = 0xffU << 23U;
  return (std::bit_cast<std::uint32_t>(value) & exponent) != exponent;
}

constexpr bool is_nan(double value) {
  return (std::bit_cast<std::uint64_t>(value) << 1U) > (exponent_bits << 1U);
}

/// The largest power of two that does not exceed `value`, or 0 if that is not a normal number.
inline double power_of_two_within(double value) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & exponent_bits);
}

/// The type that products are formed in. Long sums of them are always kept in double.
enum class precision { single, full };

}  // namespace paraxis::detail
