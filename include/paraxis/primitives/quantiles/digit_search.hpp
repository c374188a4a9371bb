#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "paraxis/core/index.hpp"
#include "paraxis/core/number.hpp"

// Radix select: each pass takes a histogram of the next byte, over the values that match a wanted rank's
// prefix.
namespace paraxis::detail {

/// A number's bits, changed so that they sort as the number does.
template <class T>
struct sort_key {
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr bits sign = bits{1} << (8 * sizeof(T) - 1);

  PARAXIS_HOST_DEVICE static bits of(T value) {
    bits raw = 0;
    memcpy(&raw, &value, sizeof(T));
    return (raw & sign) != 0 ? ~raw : raw | sign;
  }

  static T value(std::uint64_t key) {
    const auto low = static_cast<bits>(key);
    return std::bit_cast<T>((low & sign) != 0 ? low ^ sign : ~low);
  }
};

using digit_count = unsigned long long;  ///< What CUDA's atomics take.

/// One column's radix select for several ranks. Ranks with the same prefix share the first one's histogram.
struct digit_search {
  static constexpr int digit_bits = 8;
  static constexpr int digits = 1 << digit_bits;
  static constexpr int ranks = 8;
  static constexpr int bins = ranks * digits;

  std::uint64_t leading[ranks];
  digit_count rank[ranks];  ///< Among the values with those digits.

  /// Advances rank `i` of `after` by one digit, from this column's histograms.
  constexpr void take_digit(const digit_count* counts, int i, digit_search& after) const {
    int owner = 0;
    while (leading[owner] != leading[i]) ++owner;
    digit_count left = rank[i];
    int digit = 0;
    for (; digit < digits - 1 && left >= counts[owner * digits + digit]; ++digit)
      left -= counts[owner * digits + digit];
    after.leading[i] = leading[i] << digit_bits | digit;
    after.rank[i] = left;
  }

  /// For up to `ranks` of a list, from `first` on.
  template <class List>
  static digit_search start(const List& wanted, index_t first) {
    digit_search search{};
    const auto last = static_cast<index_t>(wanted.size()) - 1;
    for (int i = 0; i < ranks; ++i) search.rank[i] = wanted[first + i < last ? first + i : last];
    return search;
  }
};

}  // namespace paraxis::detail
