#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <paraxis/io/atomic_file.hpp>
#include <string>

namespace cli {

/// The `atomic_file` that a flag names. Its draft is removed if a signal ends the run. Of several ranks, only
/// the first touches it.
class output_file {
 public:
  /// Refuses, before any work is done, a path that cannot be written or that another flag has taken.
  output_file(std::string flag, std::string path);
  ~output_file();
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;

  /// It is on the disk afterwards, so that `commit` has nothing left that could fail for want of room.
  void write(const std::function<void(std::ostream&)>& contents);
  /// Throws if a write has failed.
  void check() const;
  void commit();

  /// Every input passes here before it is read, once the outputs are open. `-` is standard input.
  static void require_none_is(const std::string& input);

 private:
  std::string flag_;
  std::string name_;
  std::optional<paraxis::io::atomic_file> file_;
};

}  // namespace cli
