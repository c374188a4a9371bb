#pragma once

#include <zlib.h>

#include <cstdint>
#include <string_view>

namespace paraxis::detail {

/// zlib's CRC-32 of `bytes`, going on from that of what came `before` them.
inline std::uint32_t crc_of(std::string_view bytes, std::uint32_t before = 0) {
  if (bytes.empty()) return before;  // zlib starts again at a null pointer.
  return static_cast<std::uint32_t>(
      crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace paraxis::detail
