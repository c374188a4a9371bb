#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "words.hpp"

namespace cli {

/// Whether that many slips could make one word of the other: a letter added, dropped or changed, or two
/// swapped.
inline bool is_within(std::size_t slips, std::string_view a, std::string_view b) {
  const auto alike = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(alike);
  b.remove_prefix(alike);
  if (a.empty() || b.empty()) return a.size() + b.size() <= slips;
  if (slips == 0) return false;
  const auto skipping = [&](std::size_t of_a, std::size_t of_b) {
    return is_within(slips - 1, a.substr(of_a), b.substr(of_b));
  };
  const bool are_swapped = a.substr(1).starts_with(b[0]) && b.substr(1).starts_with(a[0]);
  return skipping(1, 0) || skipping(0, 1) || skipping(1, 1) || (are_swapped && skipping(2, 2));
}

/// The name nearest to a mistyped word, if one is near. Short names are too alike to allow two slips.
inline std::optional<std::string> likely_meant(const std::string& typed,
                                               const std::vector<std::string>& names) {
  const std::string word = loosely(typed);
  const std::size_t most_slips = word.size() < 10 ? 1 : 2;
  for (std::size_t slips = 0; slips <= most_slips; ++slips) {
    for (const std::string& name : names) {
      if (is_within(slips, word, name)) return name;
    }
  }
  return {};
}

}  // namespace cli
