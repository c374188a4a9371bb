#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "text.hpp"

// JSON whose parsed form cannot fill the memory or the stack. What could not be parsed is not written either.
namespace paraxis::detail {

using json = nlohmann::json;

inline void require_bounded(std::string_view text, std::string_view name) {
  constexpr int deepest = 8;
  constexpr std::size_t most_values = 4'000'000;
  int depth = 0;
  std::size_t values = 0;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char mark = text[i];
    if (mark == '"') is_quoted = !is_quoted;
    if (mark == '\\') ++i;
    if (is_quoted) continue;
    const bool opens = mark == '[' || mark == '{';
    if (opens && ++depth > deepest) refuse(name, " is nested too deeply");
    if (mark == ']' || mark == '}') --depth;
    if ((opens || mark == ',') && ++values > most_values) refuse(name, " holds over 4,000,000 values");
  }
}

inline json parse_json(std::string_view text, std::string_view name, json::value_t type) {
  require_bounded(text, name);
  json value = json::parse(text, nullptr, false);
  if (value.type() != type) refuse(name, " is not a JSON ", json(type).type_name());
  return value;
}

inline std::string json_text(const json& value, std::string_view name) try {
  std::string text = value.dump();
  require_bounded(text, name);
  return text;
} catch (const json::type_error&) {
  refuse(name, " holds text that is not UTF-8");
}

inline bool is_index(const json& value) {
  return value.is_number_unsigned() ? std::in_range<index_t>(value.get<std::uint64_t>())
                                    : value.is_number_integer();
}

inline bool is_index_list(const json& value) {
  return value.is_array() && std::all_of(value.begin(), value.end(), is_index);
}

/// Null where there is none. Nothing is copied.
inline const json& member_of(const json& object, const char* key) {
  static const json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

}  // namespace paraxis::detail
