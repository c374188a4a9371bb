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
  bool is_mapped = false;

  /// Lets the system take back the memory of this part of a mapped file. It stays readable.
  void release(std::string_view part) const;
};

enum class paging { on_demand, at_once };

shared_bytes share(std::string bytes);

std::ifstream open_file(const std::filesystem::path& path);

/// Maps a regular file into memory, and reads anything else, such as a pipe, to its end.
shared_bytes load_bytes(const std::filesystem::path& path, paging how = paging::on_demand);
shared_bytes load_bytes(std::istream& input);

}  // namespace paraxis::detail
