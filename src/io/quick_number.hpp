#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "text.hpp"

// Parses the usual numbers, to the same bits as std::from_chars and more quickly than it or fast_float.
// That is most of the time that a table takes to read. It leaves every doubtful case to std::from_chars.
namespace paraxis::detail::quick_number {

__extension__ using wide = unsigned __int128;

inline constexpr int most_power = 27;  // Of 5, within 64 bits.

/// significand * 2^exponent, rounded down to 64 bits.
struct binary_power {
  std::uint64_t significand;
  int exponent;
};

inline constexpr auto powers_of_ten = [] {
  std::array<binary_power, 2 * most_power + 1> table{};
  std::uint64_t fives = 1;
  for (int power = 0; power <= most_power; ++power, fives *= 5) {
    const int bits = std::bit_width(fives);
    table[most_power - power] = {static_cast<std::uint64_t>((wide{1} << (63 + bits)) / fives),
                                 -63 - bits - power};
    table[most_power + power] = {fives << (64 - bits), bits - 64 + power};
  }
  return table;
}();

inline constexpr std::array<std::uint64_t, 9> small_powers{1,       10,        100,        1000,       10'000,
                                                           100'000, 1'000'000, 10'000'000, 100'000'000};

/// Eight characters, the first in the lowest byte, with each digit as its value.
struct octet {
  static constexpr std::uint64_t each_byte = 0x0101010101010101;

  explicit octet(const char* at) {
    std::memcpy(&bytes, at, 8);
    if constexpr (std::endian::native == std::endian::big) bytes = __builtin_bswap64(bytes);
    bytes ^= '0' * each_byte;
  }

  /// The top bit of each byte that is not a digit.
  [[nodiscard]] std::uint64_t others() const {
    return (bytes | (bytes + (0x80 - 10) * each_byte)) & 0x80 * each_byte;
  }

  /// Closes the gap.
  void remove(int place) {
    const std::uint64_t before = (std::uint64_t{1} << (8 * place)) - 1;
    bytes = (bytes & before) | (bytes >> 8U & ~before);
  }

  [[nodiscard]] std::uint64_t value_of_first(int count) const {
    std::uint64_t word = bytes << (32 - 4 * count) << (32 - 4 * count);
    word = (word * (1 + (10 << 8)) >> 8U) & 0x00FF00FF00FF00FF;
    word = (word * (1 + (100 << 16)) >> 16U) & 0x0000FFFF0000FFFF;
    return word * (1 + (10'000ULL << 32)) >> 32U;
  }

  std::uint64_t bytes = 0;
};

/// Appends a run of digits to `value`, and returns its length.
inline index_t take_few_digits(const char*& at, const char* end, std::uint64_t& value) {
  const char* first = at;
  for (; at < end && is_digit(*at); ++at) value = 10 * value + (*at - '0');
  return at - first;
}

/// The same, eight at a time.
inline index_t take_many_digits(const char*& at, const char* end, std::uint64_t& value) {
  const char* first = at;
  for (; end - at >= 8; at += 8) {
    const octet next(at);
    if (next.others() != 0) {
      const int count = std::countr_zero(next.others()) / 8;
      value = value * small_powers[count] + next.value_of_first(count);
      return (at += count) - first;
    }
    value = value * small_powers[8] + next.value_of_first(8);
  }
  take_few_digits(at, end, value);
  return at - first;
}

/// The bits of digits * 10^power, by one product as in Eisel and Lemire's method, or 0 if what the product
/// left out could change the rounding.
inline std::uint64_t rounded_bits(std::uint64_t digits, index_t power) {
  const binary_power factor = powers_of_ten[most_power + power];
  const int spare = std::countl_zero(digits);
  auto product = static_cast<std::uint64_t>(wide{digits << spare} * factor.significand >> 64U);
  const int slack = product >> 63U == 0 ? 1 : 0;
  product <<= slack;
  if ((product & 0x7FFU) - 0x3FC <= 4) return 0;  // It is up to 4 too low, and 0x400 is half way.
  const std::uint64_t exponent = factor.exponent + 127 - spare - slack + 1022;
  return (exponent << 52U) + (((product >> 10U) + 1) >> 1U);
}

/// A number that ends within the next eight characters, as a spreadsheet's mostly do, is one exact division.
inline const char* parse_short(const char* at, double& size) {
  octet next(at);
  const std::uint64_t others = next.others();
  const int whole = std::countr_zero(others) / 8;
  if (whole == 0 || whole == 8) return nullptr;
  int length = whole;
  int decimals = 0;
  if (at[whole] == '.') {
    length = std::countr_zero(others & (others - 1)) / 8;
    if (length == 8) return nullptr;
    decimals = length - whole - 1;
    next.remove(whole);
  }
  if (to_lower(at[length]) == 'e') return nullptr;
  const auto digits = static_cast<int>(next.value_of_first(whole + decimals));
  size = static_cast<double>(digits) / static_cast<int>(small_powers[decimals]);
  return at + length;
}

inline const char* parse_long(const char* at, const char* end, double& size) {
  std::uint64_t digits = 0;
  index_t length = take_few_digits(at, end, digits);
  if (length == 0 || length > 19) return nullptr;
  index_t power = 0;
  if (at < end && *at == '.') {
    length = digits == 0 ? 0 : length;
    power = -take_many_digits(++at, end, digits);
  }
  if (length - power > 19) return nullptr;
  if (end - at > 2 && to_lower(*at) == 'e' && (at[1] == '-' || at[1] == '+')) {
    const index_t sign = at[1] == '-' ? -1 : 1;
    std::uint64_t exponent = 0;
    if (const index_t count = take_few_digits(at += 2, end, exponent); count == 0 || count > 3)
      return nullptr;
    power += sign * static_cast<index_t>(exponent);
  }
  if (power < -most_power || power > most_power || (at < end && to_lower(*at) == 'e')) return nullptr;
  const std::uint64_t bits = digits == 0 ? 0 : rounded_bits(digits, power);
  size = std::bit_cast<double>(bits);
  return bits == 0 && digits != 0 ? nullptr : at;
}

/// Returns where the number ends, or null if it is not of the usual kind.
inline const char* parse(const char* at, const char* end, double& value) {
  const auto sign = static_cast<std::uint64_t>(at < end && *at == '-');
  at += sign;
  double size = 0;
  const char* stop = end - at >= 8 ? parse_short(at, size) : nullptr;
  if (stop == nullptr) stop = parse_long(at, end, size);
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | sign << 63U);
  return stop;
}

}  // namespace paraxis::detail::quick_number
