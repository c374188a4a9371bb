#include <algorithm>
#include <memory>
#include <stdexcept>

#include "families.hpp"
#include "limits/limits.hpp"
#include "machine.hpp"
#include "pca/ours.hpp"
#include "pca/python_peers.hpp"
#include "words.hpp"

namespace paraxis::bench::pca_family {
namespace {

/// What outlasts a row: its table serves the next one too.
struct test_bed {
  python_peers peers;
  std::optional<table> data{};
};

double tolerance_of(const row& job) {
  if (job.is_approximate()) return 0.05;
  return job.data.type == scalar::f32 ? 1e-4 : 1e-10;
}

double checked_error(const our_run& ours, const row& job, const table& data, python_peers& judge) {
  const double error = std::max(judge.error_of(ours.answer, job, data), ours.scores_error);
  if (!(error <= tolerance_of(job))) {
    throw std::runtime_error(concat("wrong answer: an error of ", error, ", above ", tolerance_of(job)));
  }
  return error;
}

least_work work_of(const row& job) {
  const auto rows = static_cast<double>(job.data.values.rows);
  const auto cols = static_cast<double>(job.data.values.cols);
  const auto axes = static_cast<double>(job.options.components.value_or(0));
  if (job.times_transform) return transform_work(job.data.type, rows, cols, axes);
  if (!job.is_approximate()) return pca_work(job.data.type, rows, cols);
  return randomized_pca_work(job.data.type, rows, cols, axes, static_cast<double>(job.options.power_steps));
}

void compare_with_one_thread(outcome& result, row job, const table& data, python_peers& judge) {
  constexpr int threads_of_target = 16;
  job.where = place::serial;
  const our_run alone = run_ours(job, data);
  result.peers.push_back({.name = "our 1 thread",
                          .seconds = alone.seconds,
                          .error = checked_error(alone, job, data, judge),
                          .is_ours = true});

  const double reading = read_seconds(data.bytes(), all_threads());
  condition scaling{"8× on 16 threads, or 80% of the bandwidth", std::nullopt};
  if (all_threads() >= threads_of_target)
    scaling.is_met = alone.seconds >= 8 * result.seconds || reading >= 0.8 * result.seconds;
  result.conditions.push_back(scaling);
  result.notes.push_back("all threads read the table in " + milliseconds(reading));
}

void add_conditions(outcome& result, const row& job, const our_run& ours) {
  const auto bytes = static_cast<double>(job.data.bytes());
  if (job.target_memory_share) {
    result.conditions.push_back(at_most(concat("memory ", 100 * *job.target_memory_share, "% of the table"),
                                        ours.peak_bytes, *job.target_memory_share * bytes));
  }
  if (job.target_gb_per_second) {
    const double rate = bytes / 1e9 / ours.seconds;
    result.conditions.push_back(
        {concat(*job.target_gb_per_second, " GB/s"), rate >= *job.target_gb_per_second});
    result.notes.push_back(fixed(rate, 1) + " GB/s");
  }
  if (job.memory_budget > 0) {
    result.conditions.push_back(
        at_most("the budget", ours.device_bytes, static_cast<double>(job.memory_budget)));
  }
  if (job.chunk_rows > 0)
    result.notes.push_back(fixed(ours.seconds / ours.fit_seconds, 2) + " times our fit");
  if (job.target_share_of_fit) {
    result.conditions.push_back(at_most(concat(*job.target_share_of_fit, " times our fit"),
                                        ours.seconds / ours.fit_seconds, *job.target_share_of_fit));
  }
  if (job.is_approximate() && !result.peers.empty()) {
    result.conditions.push_back(at_most("its error", result.error, result.peers.front().error.value_or(0)));
  }
}

outcome measure(const row& job, test_bed& bed) {
  const table& data = bed.data && bed.data->spec() == job.data ? *bed.data : bed.data.emplace(job.data);
  const our_run ours = run_ours(job, data);
  outcome result{.seconds = ours.seconds,
                 .error = checked_error(ours, job, data, bed.peers),
                 .peak_bytes = ours.peak_bytes,
                 .work = work_of(job),
                 .target_ratio = job.target_ratio,
                 .notes = {ours.method}};
  if (job.against == rival::our_one_thread) {
    compare_with_one_thread(result, job, data, bed.peers);
  } else if (job.against != rival::none) {
    result.add_peer([&] { return bed.peers.time(job, data, all_threads()); });
  }
  add_conditions(result, job, ours);
  return result;
}

}  // namespace

std::vector<runnable_row> runnable_rows(const run_setup& setup) {
  const auto bed = std::make_shared<test_bed>(test_bed{python_peers(setup.python)});
  std::vector<runnable_row> rows;
  for (const row& job : all_rows(setup.is_quick)) {
    rows.push_back({job.name, job.where, job.is_default, [job, bed] { return measure(job, *bed); }});
  }
  return rows;
}

}  // namespace paraxis::bench::pca_family
