#pragma once

#include <cstddef>
#include <paraxis/core/error.hpp>
#include <paraxis/core/index.hpp>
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

inline std::string quote(std::string_view text) {
  return sentence('"', text, '"');
}

/// "1 row", "2 rows".
inline std::string count_of(index_t count, std::string_view noun) {
  return sentence(count, ' ', noun, count == 1 ? "" : "s");
}

/// "U1", "U2", ...
inline std::vector<std::string> numbered(const std::string& prefix, index_t count) {
  std::vector<std::string> names(count);
  for (index_t i = 0; i < count; ++i) names[i] = prefix + std::to_string(i + 1);
  return names;
}

/// The first few names in quotes, and how many more there are.
inline std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t most = 6;
  std::string text;
  for (std::size_t i = 0; i < names.size() && i < most; ++i) text += (i == 0 ? "" : ", ") + quote(names[i]);
  return names.size() > most ? sentence(text, " and ", names.size() - most, " more") : text;
}

}  // namespace cli
