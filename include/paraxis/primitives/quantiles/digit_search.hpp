#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "paraxis/core/index.hpp"
#include "paraxis/core/number.hpp"

// Radix selection: each pass counts the next byte of the values whose earlier bytes match a wanted one's.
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

/// One column's search for several ranks. Those whose leading digits agree share the first one's counts.
struct digit_search {
  static constexpr int digit_bits = 8;
  static constexpr int digits = 1 << digit_bits;
  static constexpr int ranks = 8;
  static constexpr int bins = ranks * digits;

  std::uint64_t leading[ranks];
  digit_count rank[ranks];  ///< Among the values with those digits.

  /// Sets rank `i` of `after`, from this column's counts.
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
