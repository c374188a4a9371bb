#pragma once

#include <strings.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <iomanip>
#include <paraxis/io/message.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

// The pieces that messages are made of.
namespace cli {

using paraxis::index_t;

template <class... Parts>
std::string sentence(const Parts&... parts) {
  return (std::ostringstream() << ... << parts).str();
}

/// Ends the run as bad input or usage.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw paraxis::invalid_input(sentence(parts...));
}

/// `work(arguments...)`, with the flag or file that is to blame in front of any refusal.
template <class Work, class... Arguments>
auto blaming(const std::string& culprit, const Work& work, const Arguments&... arguments) try {
  return work(arguments...);
} catch (const paraxis::invalid_input& fault) {
  refuse(culprit, ": ", fault.what());
}

inline std::string quote(std::string_view text) {
  return sentence('"', text, '"');
}

/// "1 row", "2 rows".
inline std::string count_of(index_t count, std::string_view noun) {
  return sentence(count, ' ', noun, count == 1 ? "" : "s");
}

/// With the digits that tell it from its neighbours.
template <std::floating_point T>
std::string exactly(T value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

inline std::string percent(double share) {
  return sentence(std::fixed, std::setprecision(2), 100 * share, '%');
}

/// A column's name, where a bare number would read as a value.
inline std::string spoken(const std::string& name) {
  return name.find_first_not_of("0123456789") == std::string::npos ? "column " + name : name;
}

/// In characters, not in the bytes of their UTF-8.
inline index_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

inline std::string_view without_padding(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// For matching names that differ only in letter case, or in spaces around them.
inline std::string loosely(const std::string& name) {
  std::string bare(without_padding(name));
  std::ranges::transform(bare, bare.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return bare;
}

/// In any letter case.
inline bool has_ending(const std::filesystem::path& path, const char* ending) {
  return strcasecmp(path.extension().c_str(), ending) == 0;
}

/// "U1", "U2", ...
inline std::vector<std::string> numbered(const std::string& prefix, index_t count) {
  std::vector<std::string> names(count);
  for (index_t i = 0; i < count; ++i) names[i] = prefix + std::to_string(i + 1);
  return names;
}

/// The first few names in quotes, and how many more there are.
inline std::string some_of(const std::vector<std::string>& names, std::size_t most = 6) {
  std::string text;
  for (std::size_t i = 0; i < names.size() && i < most; ++i) text += (i == 0 ? "" : ", ") + quote(names[i]);
  return names.size() > most ? sentence(text, " and ", names.size() - most, " more") : text;
}

}  // namespace cli
