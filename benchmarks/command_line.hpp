#pragma once

#include <span>
#include <string>
#include <vector>

#include "families.hpp"

namespace paraxis::bench {

inline constexpr const char* usage =
    "Usage: paraxis_bench [FLAGS]\n"
    "  --filter REGEX   the default rows whose names match; if there are none, the other rows that match\n"
    "  --all            choose among all rows, and not the default ones first\n"
    "  --quick          smaller shapes, which are not judged against targets\n"
    "  --out FOLDER     where the results, the page and the chart go (build/scoreboard)\n"
    "  --python PROGRAM, --peers SCRIPT   the interpreter, and benchmarks/peers/serve.py\n"
    "  --benchmark_list_tests, --benchmark_filter=REGEX and Google Benchmark's other flags\n";

struct command_line {
  std::string filter;
  bool wants_all = false;
  bool is_quick = false;
  std::string out = "build/scoreboard";
  std::string python = "python3";
  std::string peers = PARAXIS_PEERS_SCRIPT;

  /// Throws `std::invalid_argument` at a flag that it does not know.
  explicit command_line(std::span<char*> arguments);

  [[nodiscard]] std::vector<runnable_row> choose(std::vector<runnable_row> rows) const;
};

}  // namespace paraxis::bench
