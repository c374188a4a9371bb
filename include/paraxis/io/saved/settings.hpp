#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "paraxis/core/image_shape.hpp"
#include "paraxis/core/optional_count.hpp"
#include "paraxis/io/saved/record.hpp"
#include "paraxis/svd/options.hpp"

// Options and small results, to and from what JSON can hold.
namespace paraxis::detail {

/// Specialised for each enum that is saved. Its values count from 0 to this one.
template <class Enum>
inline constexpr std::nullptr_t last_value = nullptr;

template <class Value>
setting to_setting(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return std::string(name_of(value));
  } else if constexpr (std::same_as<Value, image_shape>) {
    return std::vector{value.height, value.width};
  } else if constexpr (std::integral<Value> && !std::same_as<Value, bool>) {
    if (std::in_range<index_t>(value)) return static_cast<index_t>(value);
    return static_cast<std::uint64_t>(value);
  } else {
    return value;
  }
}

template <class Value>
setting to_setting(const std::optional<Value>& value) {
  return value ? to_setting(*value) : setting();
}

inline setting to_setting(const optional_count& count) {
  return count ? setting(*count) : setting();
}

// Each of these returns whether the setting is one that `value` can take.

template <class Stored, class Value>
bool take_as(const setting& from, Value& value) {
  const Stored* stored = std::get_if<Stored>(&from);
  if (stored == nullptr) return false;
  if constexpr (std::integral<Value> && !std::same_as<Value, bool>) {
    if (!std::in_range<Value>(*stored)) return false;
  }
  value = static_cast<Value>(*stored);
  return true;
}

inline bool from_setting(const setting& from, bool& value) {
  return take_as<bool>(from, value);
}

inline bool from_setting(const setting& from, double& value) {
  return take_as<double>(from, value) || take_as<index_t>(from, value);
}

template <std::integral Value>
bool from_setting(const setting& from, Value& value) {
  return take_as<index_t>(from, value) || take_as<std::uint64_t>(from, value);
}

inline bool from_setting(const setting& from, image_shape& value) {
  std::vector<index_t> sides;
  if (!take_as<std::vector<index_t>>(from, sides) || sides.size() != 2) return false;
  value = {sides[0], sides[1]};
  return true;
}

template <class Enum>
requires std::is_enum_v<Enum>
bool from_setting(const setting& from, Enum& value) {
  for (int number = 0; number <= static_cast<int>(last_value<Enum>); ++number) {
    value = static_cast<Enum>(number);
    if (from == to_setting(value)) return true;
  }
  return false;
}

template <class Value>
bool from_setting(const setting& from, std::optional<Value>& value) {
  value.reset();
  return std::holds_alternative<std::monostate>(from) || from_setting(from, value.emplace());
}

}  // namespace paraxis::detail
