// The paraxis program on files beyond its budget or beyond 2^31 elements, and on several ranks.

#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "comparison.hpp"
#include "families.hpp"
#include "machine.hpp"
#include "report.hpp"

namespace paraxis::bench::scaling_family {
namespace {

using detail::concat;

constexpr double large_file = 10;  // In gigabytes of floats, 100 to a row.

struct program_run {
  double fit_seconds;
  double whole_seconds;
  double error;
  double peak_bytes;
};

/// The environment can name a program that has moved since it was built.
const char* path_of(const char* variable, const char* built) {
  const char* named = std::getenv(variable);
  return named != nullptr ? named : built;
}

program_run checked(const std::vector<std::string>& reply) {
  const program_run found{std::stod(reply.at(0)), std::stod(reply.at(1)), std::stod(reply.at(2)),
                          std::stod(reply.at(3))};
  if (!(found.error <= 1e-5)) throw std::runtime_error(concat("wrong answer: an error of ", found.error));
  return found;
}

outcome large_row(const peer_process& python, const std::string& command, const std::string& backend,
                  bool has_budget) {
  const program_run found =
      checked(python.ask("scaling.run_program", path_of("PARAXIS", PARAXIS_PROGRAM), command, large_file,
                         "--backend " + backend + (has_budget ? " --memory 256M" : "")));
  comparison result{.seconds = found.whole_seconds,
                    .error = found.error,
                    .target = "right",
                    .verdict = "yes",
                    .notes = concat("the whole run; peak memory ", fixed(found.peak_bytes / 1e6, 0), " MB")};
  if (has_budget) {
    result.target = "400 MB";
    result.verdict = yes_or_no(found.peak_bytes < 400e6);
  }
  return outcome_of(result);
}

#ifdef PARAXIS_RANKS_PROGRAM
outcome ranks_row(const peer_process& python, const std::string& command) {
  constexpr int ranks = 8;
  constexpr double shared_file = 2;
  const char* program = path_of("PARAXIS_RANKS", PARAXIS_RANKS_PROGRAM);
  const program_run one = checked(python.ask("scaling.run_ranks", program, command, shared_file, 1));
  const program_run many = checked(python.ask("scaling.run_ranks", program, command, shared_file, ranks));
  const std::vector<char> bytes(static_cast<std::size_t>(shared_file * 1e9), 1);
  return outcome_of(
      {.seconds = many.fit_seconds,
       .error = many.error,
       .peer = peer_run{one.fit_seconds, one.error},
       .target = "6x",
       .verdict = all_threads() < 2 * ranks ? "void" : yes_or_no(one.fit_seconds >= 6 * many.fit_seconds),
       .notes = concat("against 1 rank; all cores read the table in ", fixed(1e3 * read_seconds(bytes), 0),
                       " ms")});
}
#endif

}  // namespace

std::vector<runnable_row> runnable_rows(const peer_process& python) {
  std::vector<runnable_row> rows;
  for (const std::string command : {"pca", "kmeans"}) {
    for (const bool is_gpu : {false, true}) {
      for (const bool has_budget : {true, false}) {
        rows.push_back(
            {concat("scaling/", is_gpu ? "gpu" : "cpu", "/10GB/", command, has_budget ? "/256M" : "/whole"),
             is_gpu,
             [=, &python] { return large_row(python, command, is_gpu ? "cuda" : "openmp", has_budget); }});
      }
    }
  }
#ifdef PARAXIS_RANKS_PROGRAM
  for (const std::string command : {"pca", "kmeans"})
    rows.push_back(
        {"scaling/cpu/8_ranks/" + command, false, [=, &python] { return ranks_row(python, command); }});
#endif
  return rows;
}

}  // namespace paraxis::bench::scaling_family
