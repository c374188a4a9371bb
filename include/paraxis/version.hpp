#pragma once

#include <string_view>

namespace paraxis {

/// major.minor.patch. The CMake package reads its own version from this line.
inline constexpr std::string_view version = "0.2.0";

}  // namespace paraxis
