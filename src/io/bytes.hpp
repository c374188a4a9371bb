#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>

namespace paraxis::detail {

struct shared_bytes {
  std::string_view view;
  std::shared_ptr<const void> owner;
};

shared_bytes share(std::string bytes);

/// Maps a regular file into memory, and reads anything else, such as a pipe, to its end.
shared_bytes load_bytes(const std::filesystem::path& path);
shared_bytes load_bytes(std::istream& input);

}  // namespace paraxis::detail
