#pragma once

#include <string_view>

#include "bytes.hpp"
#include "table_data.hpp"

namespace paraxis::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// `file` starts with `npy_magic`.
table_data read_npy(const shared_bytes& file);

}  // namespace paraxis::detail
