// Times paraxis and its peers on the same data, and checks both sides' answers. See docs/benchmarks.md.

#include <benchmark/benchmark.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>

#include "command_line.hpp"
#include "families.hpp"
#include "machine.hpp"
#include "results_file.hpp"

namespace paraxis::bench {
namespace {

/// Google Benchmark can skip without an error only from version 1.8.
void skip_row(auto& state, const std::string& reason) {
  const std::string message = "skipped: " + reason;
  if constexpr (requires { state.SkipWithMessage(message.c_str()); }) {
    state.SkipWithMessage(message.c_str());
  } else {
    state.SkipWithError(message.c_str());
  }
}

void publish(benchmark::State& state, const outcome& result) {
  while (state.KeepRunning()) state.SetIterationTime(result.seconds);
  state.counters["error"] = result.error;
  if (result.peers.empty()) return;
  const peer_run fastest = std::ranges::min(result.peers, {}, &peer_run::seconds);
  state.counters["peer_ms"] = 1e3 * fastest.seconds;
  if (fastest.error) state.counters["peer_error"] = *fastest.error;
}

/// Says whether the row gave no wrong answer and no error.
bool run_row(benchmark::State& state, const runnable_row& row, bool is_quick, results_file& results) {
  try {
    if (on_gpu(row.where) && !gpu_name()) throw absent_peer("a GPU, and a build with CUDA");
    const auto start = std::chrono::steady_clock::now();
    outcome result = row.run();
    if (is_quick) {
      result.target_ratio.reset();
      result.conditions.clear();
    }
    results.add(row, result, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    publish(state, result);
  } catch (const absent_peer& missing) {
    const std::string reason = std::string("needs ") + missing.what();
    skip_row(state, reason);
    results.add_skipped(row, reason);
  } catch (const std::exception& failure) {
    state.SkipWithError(failure.what());
    results.add_failed(row, failure.what());
    return false;
  }
  return true;
}

bool render_page(const command_line& flags, const std::filesystem::path& results) {
  const std::filesystem::path script =
      std::filesystem::absolute(flags.peers).parent_path().parent_path() / "render.py";
  const std::array<const char*, 7> command{
      flags.python.c_str(), "-B", script.c_str(), results.c_str(), "--out", flags.out.c_str(), nullptr};
  std::cout << "\nThe results are in " << results.string() << '\n' << std::flush;
  pid_t process = 0;
  int status = 0;
  return posix_spawnp(&process, command[0], nullptr, nullptr, const_cast<char* const*>(command.data()),
                      environ) == 0 &&
         waitpid(process, &status, 0) == process && status == 0;
}

bool run_scoreboard(command_line flags) {
  const peer_process python(flags.python, flags.peers);
  std::vector<runnable_row> rows;
  for (const auto rows_of : families) {
    for (runnable_row& row : rows_of({python, flags.is_quick})) rows.push_back(std::move(row));
  }
  const bool is_filtered_later = !benchmark::GetBenchmarkFilter().empty();
  flags.wants_all = flags.wants_all || is_filtered_later;

  std::vector<std::string> planned;
  std::optional<results_file> results;  // Made by the first row, so that listing them measures nothing.
  bool all_right = true;
  const auto run = [&](benchmark::State& state, const runnable_row& row) {
    if (!results) results.emplace(flags.out, flags.is_quick, planned);
    all_right = run_row(state, row, flags.is_quick, *results) && all_right;
    std::cout.flush();
  };
  // A row repeats and times itself, as its peer does, so its one "iteration" is a median.
  for (const runnable_row& row : flags.choose(std::move(rows))) {
    if (!is_filtered_later) planned.push_back(row.name);
    benchmark::RegisterBenchmark(row.name.c_str(), run, row)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
  const bool any_matched = benchmark::RunSpecifiedBenchmarks() > 0;
  benchmark::Shutdown();
  return (!results || render_page(flags, results->path())) && any_matched && all_right;
}

}  // namespace
}  // namespace paraxis::bench

int main(int argc, char** argv) {
  namespace bench = paraxis::bench;
  benchmark::Initialize(&argc, argv, [] { std::cout << bench::usage; });
  try {
    return bench::run_scoreboard(bench::command_line({argv + 1, argv + argc})) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::invalid_argument& mistake) {
    std::cerr << "paraxis_bench: " << mistake.what() << '\n' << bench::usage;
  } catch (const std::exception& failure) {
    std::cerr << "paraxis_bench: " << failure.what() << '\n';
  }
  return EXIT_FAILURE;
}
