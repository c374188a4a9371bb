#pragma once

#include <fstream>
#include <string>

namespace cli {

/// A file in the temporary folder. It has no name there, so it is gone however the run ends.
class scratch_file {
 public:
  scratch_file();
  ~scratch_file();
  scratch_file(const scratch_file&) = delete;
  scratch_file& operator=(const scratch_file&) = delete;

  [[nodiscard]] std::fstream& stream() { return stream_; }
  /// For opening it again.
  [[nodiscard]] std::string path() const { return "/dev/fd/" + std::to_string(descriptor_); }

  /// Throws if anything could not be written.
  void flush();

 private:
  int descriptor_;
  std::fstream stream_;
};

}  // namespace cli
