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
constexpr double shared_file = 2;

struct program_run {
  double fit_seconds;
  double whole_seconds;
  double error;
  double peak_bytes;
};

/// With 0 ranks there is no mpirun.
program_run run(const peer_process& python, const std::string& command, double gigabytes, int ranks,
                const std::string& flags) {
  const char* named = std::getenv("PARAXIS");
  const auto reply = python.ask("scaling.run", named != nullptr ? named : PARAXIS_PROGRAM, command, gigabytes,
                                ranks, ranks > 0 ? 5 : 1, flags);
  const program_run found{std::stod(reply.at(0)), std::stod(reply.at(1)), std::stod(reply.at(2)),
                          std::stod(reply.at(3))};
  if (!(found.error <= 1e-5)) throw std::runtime_error(concat("wrong answer: an error of ", found.error));
  return found;
}

outcome large_row(const peer_process& python, const std::string& command, const std::string& backend,
                  bool has_budget) {
  const program_run found =
      run(python, command, large_file, 0, "--backend " + backend + (has_budget ? " --memory 256M" : ""));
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

outcome ranks_row(const peer_process& python, const std::string& command) {
  constexpr int ranks = 8;
  const program_run one = run(python, command, shared_file, 1, "--backend serial");
  const program_run many = run(python, command, shared_file, ranks, "--backend serial");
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
  for (const std::string command : {"pca", "kmeans"})
    rows.push_back(
        {"scaling/cpu/8_ranks/" + command, false, [=, &python] { return ranks_row(python, command); }});
  return rows;
}

}  // namespace paraxis::bench::scaling_family
