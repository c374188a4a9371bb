#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace cli {

/// A file that appears whole or not at all: it is written under a draft name, and `commit` renames it.
/// The draft is removed if the run fails or is interrupted first. Of several ranks, only the first touches
/// it.
class output_file {
 public:
  /// Refuses, before any work is done, a path that cannot be written or that is the input (`-` included).
  output_file(const std::string& flag, const std::string& path, const std::string& input);
  ~output_file();
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;

  [[nodiscard]] const std::filesystem::path& target() const { return target_; }

  void write(const std::function<void(std::ostream&)>& contents);
  /// Waits until what was written is on the disk.
  void sync() const;
  void commit();

  /// For a stream that has just failed.
  [[noreturn]] void fail() const;

 private:
  std::string name_;
  std::filesystem::path target_;
  std::string draft_;
  bool committed_ = false;
};

}  // namespace cli
