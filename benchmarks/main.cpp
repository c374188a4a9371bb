// Times paraxis and its peers on the same tables, and checks both sides' answers. See docs/performance.md.

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>

#include "machine.hpp"
#include "measure.hpp"
#include "report.hpp"
#include "rows.hpp"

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

void publish(benchmark::State& state, const measurement& result) {
  while (state.KeepRunning()) state.SetIterationTime(result.seconds);
  state.counters["GB/s"] = result.gb_per_second;
  state.counters["error"] = result.error;
  if (result.rival) {
    state.counters["peer_ms"] = 1e3 * result.rival->seconds;
    state.counters["peer_error"] = result.rival->error;
  }
}

/// Runs the rows that the filter selects, and says whether all of them gave a right answer.
bool run_rows(test_bed& bed) {
  report summary;
  bool all_right = true;
  const auto run = [&](benchmark::State& state, const row& job) {
    if (job.where != place::cpu && !gpu_name()) {
      constexpr const char* reason = "skipped: no GPU, or built without CUDA";
      skip(state, reason);
      summary.add_unmeasured(job, reason);
      return;
    }
    try {
      const measurement result = bed.measure(job);
      publish(state, result);
      summary.add(job, result);
    } catch (const std::exception& failure) {
      state.SkipWithError(failure.what());
      summary.add_unmeasured(job, std::string("FAILED: ") + failure.what());
      all_right = false;
    }
  };

  // A row repeats and times itself, as its peer does, so its one "iteration" is a median.
  for (const row& job : all_rows()) {
    benchmark::RegisterBenchmark(job.name.c_str(), run, job)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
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

  paraxis::bench::test_bed bed(python, script);
  const bool succeeded = paraxis::bench::run_rows(bed);
  benchmark::Shutdown();
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
