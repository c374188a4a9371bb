#pragma once

#include <filesystem>
#include <string_view>

namespace paraxis::detail {

/// A file that appears whole or not at all, even if the machine stops. Every failure throws `error`.
class atomic_file {
 public:
  /// Starts a draft in the same folder. A link is written through, not replaced.
  explicit atomic_file(const std::filesystem::path& path);
  ~atomic_file();
  atomic_file(const atomic_file&) = delete;
  atomic_file& operator=(const atomic_file&) = delete;

  void write(std::string_view bytes) const;
  /// Puts the draft in the file's place, with an earlier file's permissions.
  void commit();

 private:
  [[noreturn]] void fail(int cause) const;

  std::filesystem::path name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

}  // namespace paraxis::detail
