#pragma once

#include <concepts>
#include <optional>
#include <type_traits>

#include "paraxis/core/index.hpp"

namespace paraxis {

/// A `std::optional<index_t>` that takes no fraction, where the plain one would turn 2.7 into 2.
class optional_count : public std::optional<index_t> {
  using plain = std::optional<index_t>;

 public:
  constexpr optional_count() = default;
  /// No count.
  constexpr optional_count(std::nullopt_t /*none*/) {}

  /// From a whole number, or an optional one. A floating-point type does not compile.
  template <std::convertible_to<index_t> Number>
  constexpr optional_count(const Number& count) : plain(static_cast<index_t>(count)) {
    static_assert(!std::floating_point<Number>,
                  "paraxis: this takes a whole number; a share of the variance belongs in variance_share");
  }

  template <class Number>
  constexpr optional_count(const std::optional<Number>& count) {
    if (count) *this = optional_count(*count);
  }

  // The standard's comparisons would take this class for a value.
  /// Compares as a `std::optional` does.
  friend constexpr bool operator==(const optional_count& a, const plain& b) {
    return static_cast<const plain&>(a) == b;
  }

  template <std::derived_from<plain> Other>
  friend constexpr bool operator==(const optional_count& a, const Other& b) {
    return static_cast<const plain&>(a) == static_cast<const plain&>(b);
  }

  template <class Other>
  requires std::is_arithmetic_v<Other> || std::same_as<Other, std::nullopt_t>
  friend constexpr bool operator==(const optional_count& a, const Other& b) {
    return static_cast<const plain&>(a) == b;
  }
};

}  // namespace paraxis
