// The default back end against the serial one where threads have least to gain: on small jobs, in a fresh
// process, and on cores that others want too.

#include <array>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "families.hpp"
#include "machine.hpp"
#include "words.hpp"

namespace paraxis::bench::threads_family {
namespace {

struct job {
  const char* name;
  int rows;
  int cols;
};

constexpr std::array jobs{job{"pca", 150, 4},   job{"pca", 2'000, 50},    job{"pca", 91, 6'803},
                          job{"svd", 100, 100}, job{"svd", 1'000, 1'000}, job{"kmeans", 20'000, 10}};

outcome compare(const peer_process& python, const job& work, const char* start, int busy) {
  const std::vector<std::string> reply =
      python.ask("threads.compare", program_path("PARAXIS_JOB", PARAXIS_JOB_PROGRAM), work.name, work.rows,
                 work.cols, start, busy);
  const double threaded = std::stod(reply.at(0));
  const double serial = std::stod(reply.at(1));
  const double error = std::stod(reply.at(2));
  if (!(error <= 1e-12)) throw std::runtime_error(concat("wrong answer: the back ends differ by ", error));
  return {.seconds = threaded,
          .error = error,
          .conditions = {at_most("1.15 × serial", threaded / serial, 1.15)},
          .peers = {{.name = "our serial", .seconds = serial, .is_ours = true}}};
}

}  // namespace

/// They load the machine on purpose, so none is a default row.
std::vector<runnable_row> runnable_rows(const run_setup& setup) {
  const peer_process& python = setup.python;
  const std::array loads{std::pair("idle", 0), std::pair("half_busy", (all_threads() + 1) / 2),
                         std::pair("all_busy", all_threads())};
  std::vector<runnable_row> rows;
  if (setup.is_quick) return rows;
  for (const job& work : jobs) {
    for (const char* start : {"cold", "warm"}) {
      for (const auto& load : loads) {
        rows.push_back(
            {concat("threads/cpu/", work.name, '/', work.rows, 'x', work.cols, '/', start, '/', load.first),
             place::cpu, false, [=, &python] { return compare(python, work, start, load.second); }});
      }
    }
  }
  return rows;
}

}  // namespace paraxis::bench::threads_family
