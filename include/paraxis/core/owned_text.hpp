#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace paraxis::detail {

/// A string that stands in for a view. While it is a temporary it gives no view, since that would dangle.
struct owned_text : std::string {
  operator std::string_view() const& { return {data(), size()}; }
  operator std::string_view() const&& = delete;  // paraxis: keep this text in a std::string

  template <std::same_as<std::string_view> View>
  friend bool operator==(const owned_text& a, const View& b) {
    return std::string_view(a.data(), a.size()) == b;
  }
};

}  // namespace paraxis::detail
