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

/// The first few names in quotes, and how many more there are.
inline std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t most = 6;
  std::string text;
  for (std::size_t i = 0; i < names.size() && i < most; ++i) text += (i == 0 ? "" : ", ") + quote(names[i]);
  return names.size() > most ? sentence(text, " and ", names.size() - most, " more") : text;
}

}  // namespace cli
