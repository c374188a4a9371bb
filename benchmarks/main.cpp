// Times paraxis and its peers on the same data, and checks both sides' answers. See docs/performance.md.

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>

#include "families.hpp"
#include "machine.hpp"
#include "report.hpp"

namespace paraxis::bench {
namespace {

/// Google Benchmark can skip without an error only from version 1.8.
void skip(auto& state, const char* message) {
  if constexpr (requires { state.SkipWithMessage(message); }) {
    state.SkipWithMessage(message);
  } else {
    state.SkipWithError(message);
  }
}

void publish(benchmark::State& state, const outcome& result) {
  while (state.KeepRunning()) state.SetIterationTime(result.seconds);
  for (const auto& [name, value] : result.counters) state.counters[name] = value;
}

/// Runs the rows that the filter selects, and says whether all of them gave a right answer.
bool run_rows(const peer_process& python) {
  report summary;
  bool all_right = true;
  const auto run = [&](benchmark::State& state, const runnable_row& row) {
    if (row.needs_gpu && !gpu_name()) {
      constexpr const char* reason = "skipped: no GPU, or built without CUDA";
      skip(state, reason);
      summary.add_unmeasured(row.name, reason);
      return;
    }
    try {
      const outcome result = row.run();
      publish(state, result);
      summary.add(row.name, result);
    } catch (const std::exception& failure) {
      state.SkipWithError(failure.what());
      summary.add_unmeasured(row.name, std::string("FAILED: ") + failure.what());
      all_right = false;
    }
  };

  // A row repeats and times itself, as its peer does, so its one "iteration" is a median.
  for (const auto rows_of : families) {
    for (const runnable_row& row : rows_of(python)) {
      benchmark::RegisterBenchmark(row.name.c_str(), run, row)
          ->Iterations(1)
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  const bool any_matched = benchmark::RunSpecifiedBenchmarks() > 0;
  summary.print(std::cout);
  return any_matched && all_right;
}

bool read_flag(std::string_view argument, std::string_view flag, std::string& value) {
  if (!argument.starts_with(flag)) return false;
  value = argument.substr(flag.size());
  return true;
}

}  // namespace
}  // namespace paraxis::bench

int main(int argc, char** argv) {
  using paraxis::bench::read_flag;
  benchmark::Initialize(&argc, argv);
  std::string python = "python3";
  std::string script = PARAXIS_PEERS_SCRIPT;
  for (int i = 1; i < argc; ++i) {
    if (!read_flag(argv[i], "--python=", python) && !read_flag(argv[i], "--peers=", script)) {
      std::cerr << "Unknown argument " << argv[i] << "\nUsage: " << argv[0]
                << " [--python=INTERPRETER] [--peers=SCRIPT] [--benchmark_...]\n";
      return EXIT_FAILURE;
    }
  }

  paraxis::bench::peer_process peers(python, script);
  const bool succeeded = paraxis::bench::run_rows(peers);
  benchmark::Shutdown();
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
