#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <type_traits>

#include "paraxis/core/index.hpp"

// Text and numbers for SVG and HTML, the same in every locale.
namespace paraxis::detail::drawing {

/// A user's text, safe between tags and within double quotes. What XML forbids becomes a space.
inline std::string escaped(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const bool is_non_character = text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF");
    const char next = is_non_character || static_cast<unsigned char>(text[0]) < ' ' ? ' ' : text[0];
    text.remove_prefix(is_non_character ? 3 : 1);
    constexpr std::string_view special = "&<>\"";
    constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;"};
    if (const std::size_t which = special.find(next); which != std::string_view::npos) {
      safe += entities[which];
    } else {
      safe += next;
    }
  }
  return safe;
}

template <class... Format>
std::string to_text(Format... value_and_format) {
  std::array<char, 400> room{};
  return {room.data(), std::to_chars(room.data(), room.data() + room.size(), value_and_format...).ptr};
}

/// With true minus signs, and none before a zero.
inline std::string typeset(std::string_view number) {
  if (number.starts_with('-') && number.find_first_not_of("-0.") == std::string_view::npos)
    number.remove_prefix(1);
  std::string set;
  for (const char digit : number) set += digit == '-' ? std::string("−") : std::string(1, digit);
  return set;
}

inline std::string decimals(double value, int places) {
  return typeset(to_text(value, std::chars_format::fixed, places));
}

/// With a raised exponent, as in 2.5×10⁻⁷, where it needs one.
inline std::string significant(double value, int digits = 4) {
  const std::string plain = to_text(value, std::chars_format::general, digits);
  const std::size_t mark = plain.find('e');
  if (mark == std::string::npos) return typeset(plain);
  constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string set = typeset(plain.substr(0, mark)) + (plain[mark + 1] == '-' ? "×10⁻" : "×10");
  for (const char digit : plain.substr(plain.find_first_not_of('0', mark + 2))) set += raised[digit - '0'];
  return set;
}

inline std::string percentage(double share) {
  return decimals(100 * share, 2) + '%';
}

/// Joins the parts as they are, but for real numbers, which are lengths to a hundredth of a pixel.
template <class... Parts>
std::string markup(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_floating_point_v<Part>) {
      text += to_text(std::round(part * 100) / 100, std::chars_format::fixed);
    } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
      text += to_text(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

/// "1 row", "2 rows".
inline std::string counted(index_t count, std::string_view noun) {
  return markup(count, ' ', noun, count == 1 ? "" : "s");
}

inline bool starts_character(unsigned char byte) {
  return (byte & 0xC0U) != 0x80U;
}

/// Cut between two characters, if it is too long for a label.
inline std::string shortened(std::string_view text, index_t most = 28) {
  if (std::count_if(text.begin(), text.end(), starts_character) <= most) return std::string(text);
  std::size_t end = 0;
  for (index_t kept = 0; !starts_character(text[end]) || ++kept < most;) ++end;
  return std::string(text.substr(0, end)) + "…";
}

/// A little more than Helvetica and Arial need. The viewer's font cannot be measured from here.
inline double text_width(std::string_view text, double size) {
  const auto is_among = [](unsigned char byte, std::string_view set) {
    return set.find(static_cast<char>(byte)) != std::string_view::npos;
  };
  double ems = 0;
  for (const unsigned char byte : text) {
    if (byte >= 0xE0 || is_among(byte, "MW@%m")) {
      ems += 1;
    } else if (byte >= 0xC0 || (byte >= 'A' && byte <= 'Z') || is_among(byte, "w&")) {
      ems += 0.76;
    } else if (byte < 0x80) {
      ems += is_among(byte, "fijlrt .,:;!|'()[]/-") ? 0.33 : 0.59;
    }
  }
  return ems * size;
}

}  // namespace paraxis::detail::drawing
