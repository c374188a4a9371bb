#pragma once

#include <map>
#include <string>
#include <vector>

namespace paraxis::bench {

/// What a row has to report.
struct outcome {
  double seconds = 0;
  std::map<std::string, double> counters;  ///< For Google Benchmark's own output.
  std::vector<std::string> headings;       ///< Rows with the same ones share a table.
  std::vector<std::string> cells;          ///< One for each heading.
  std::string notes{};
  std::vector<std::string> peers{};  ///< The version of each one that ran, and its BLAS kernel or GPU.
};

}  // namespace paraxis::bench
