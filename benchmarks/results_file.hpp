#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "families.hpp"

namespace paraxis::bench {

/// A JSON object a line: the machine, and then each row as it ends, so that a run which is cut off keeps what
/// it had. scoreboard/results.py reads it.
class results_file {
 public:
  /// Measures the hardware's limits, and writes them to a new file in `folder`.
  results_file(const std::filesystem::path& folder, bool is_quick, const std::vector<std::string>& planned);

  void add(const runnable_row& row, const outcome& result, double wall_seconds);
  void add_skipped(const runnable_row& row, const std::string& reason);
  void add_failed(const runnable_row& row, const std::string& reason);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void write(const std::string& line);

  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace paraxis::bench
