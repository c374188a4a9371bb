#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace paraxis::detail {

/// An owning string that converts to `string_view` only as an lvalue, so that the view cannot dangle.
struct owned_text : std::string {
  operator std::string_view() const& { return {data(), size()}; }
  operator std::string_view() const&& = delete;  // paraxis: keep this text in a std::string

  template <std::same_as<std::string_view> View>
  friend bool operator==(const owned_text& a, const View& b) {
    return std::string_view(a.data(), a.size()) == b;
  }
};

}  // namespace paraxis::detail
