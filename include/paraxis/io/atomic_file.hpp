#pragma once

#include <filesystem>
#include <fstream>

namespace paraxis::io {

/// A file that appears whole or not at all, even if the machine stops. It is written as a draft in the same
/// folder, which is removed unless it is committed.
///
/// A link is written through, even to a file that does not exist yet. An earlier file's permissions are kept,
/// and its owner and group as far as the system allows.
class atomic_file {
 public:
  /// Throws `invalid_input` if the path cannot be written.
  explicit atomic_file(const std::filesystem::path& path);
  ~atomic_file();
  atomic_file(const atomic_file&) = delete;
  atomic_file& operator=(const atomic_file&) = delete;

  /// It can seek.
  [[nodiscard]] std::ostream& stream() & { return stream_; }

  /// The file that will be replaced, with all links resolved.
  [[nodiscard]] const std::filesystem::path& target() const& { return target_; }
  /// For a signal handler to remove.
  [[nodiscard]] const std::filesystem::path& draft() const& { return draft_; }

  // These throw `error` if anything could not be written.

  /// Throws `error` if a write has failed so far.
  void check() const;
  /// Ends the writing, and waits for the disk.
  void sync();
  /// Syncs, and puts the draft in the target's place.
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
  std::ofstream stream_;
  bool is_committed_ = false;
};

}  // namespace paraxis::io
