// The paraxis program on files beyond its budget or beyond 2^31 elements, and on several ranks.

#include <stdexcept>
#include <vector>

#include "families.hpp"
#include "machine.hpp"
#include "words.hpp"

namespace paraxis::bench::scaling_family {
namespace {

constexpr double large_file = 10;  // In gigabytes of floats, 100 to a row.

struct program_run {
  double fit_seconds;
  double whole_seconds;
  double error;
  double peak_bytes;
};

program_run checked(const std::vector<std::string>& reply) {
  const program_run found{std::stod(reply.at(0)), std::stod(reply.at(1)), std::stod(reply.at(2)),
                          std::stod(reply.at(3))};
  if (!(found.error <= 1e-5)) throw std::runtime_error(concat("wrong answer: an error of ", found.error));
  return found;
}

/// The shapes are those of peers/scaling/.
least_work work_of(const std::string& command, double gigabytes, place where) {
  const double rows = gigabytes * 1e9 / 400;
  return command == "pca" ? pca_work(scalar::f32, rows, 100)
                          : lloyd_work(scalar::f32, rows, 100, 8, 5, on_gpu(where));
}

outcome large_row(const peer_process& python, const std::string& command, place where, bool has_budget) {
  const std::string flags =
      concat("--backend ", on_gpu(where) ? "cuda" : "openmp", has_budget ? " --memory 256M" : "");
  const program_run found = checked(python.ask(
      "scaling.run_program", program_path("PARAXIS", PARAXIS_PROGRAM), command, large_file, flags));
  outcome result{.seconds = found.whole_seconds,
                 .error = found.error,
                 .peak_bytes = found.peak_bytes,
                 .work = work_of(command, large_file, where),
                 .notes = {"a whole run of the program, and all of its memory on the host"}};
  if (has_budget) result.conditions.push_back(at_most("400 MB", found.peak_bytes, 400e6));
  return result;
}

#ifdef PARAXIS_RANKS_PROGRAM
outcome ranks_row(const peer_process& python, const std::string& command) {
  constexpr int ranks = 8;
  constexpr double shared_file = 2;
  const char* program = program_path("PARAXIS_RANKS", PARAXIS_RANKS_PROGRAM);
  const program_run one = checked(python.ask("scaling.run_ranks", program, command, shared_file, 1));
  const program_run many = checked(python.ask("scaling.run_ranks", program, command, shared_file, ranks));
  return {.seconds = many.fit_seconds,
          .error = many.error,
          .work = work_of(command, shared_file, place::cpu),
          .threads = ranks,
          .target_ratio = 6,
          .peers = {{.name = "our 1 rank",
                     .seconds = one.fit_seconds,
                     .error = one.error,
                     .handicap = all_threads() < 2 * ranks ? "the target is for 16 cores" : "",
                     .is_ours = true}}};
}
#endif

}  // namespace

/// Making and judging the files takes most of a minute, so none is a default row.
std::vector<runnable_row> runnable_rows(const run_setup& setup) {
  const peer_process& python = setup.python;
  std::vector<runnable_row> rows;
  if (setup.is_quick) return rows;
  for (const std::string command : {"pca", "kmeans"}) {
    for (const place where : {place::cpu, place::gpu_from_host}) {
      for (const bool has_budget : {true, false}) {
        rows.push_back(
            {concat("scaling/", folder_of(where), "/10GB/", command, has_budget ? "/256M" : "/whole"), where,
             false, [=, &python] { return large_row(python, command, where, has_budget); }});
      }
    }
  }
#ifdef PARAXIS_RANKS_PROGRAM
  for (const std::string command : {"pca", "kmeans"})
    rows.push_back({"scaling/cpu/8_ranks/" + command, place::cpu, false,
                    [=, &python] { return ranks_row(python, command); }});
#endif
  return rows;
}

}  // namespace paraxis::bench::scaling_family
