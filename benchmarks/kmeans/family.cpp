#include <iomanip>
#include <memory>
#include <stdexcept>

#include "comparison.hpp"
#include "families.hpp"
#include "kmeans/ours.hpp"
#include "kmeans/python_peers.hpp"
#include "report.hpp"

namespace paraxis::bench::kmeans_family {
namespace {

using detail::concat;

/// A peer's rounding, or its seeding, may lead it to a slightly better minimum.
constexpr double inertia_slack = 0.01;

/// What outlasts a row: its table serves the next one too.
struct test_bed {
  python_peers peers;
  std::optional<table> data{};
};

/// How many steps the row's times stand for, so that a side that stopped early is compared per step.
double steps_shown(const row& job, const our_run& ours) {
  return job.timed == task::gpu_step ? 1 : static_cast<double>(ours.steps);
}

std::string six_digits(double value) {
  return concat(std::scientific, std::setprecision(5), value);
}

std::string notes_of(const row& job, const our_run& ours, const std::optional<peer_fit>& peer) {
  std::string notes;
  if (job.timed == task::gpu_step) {
    notes = concat("whole fit ", fixed(1e3 * ours.fit_seconds / static_cast<double>(ours.steps), 3),
                   " ms a step; assign_and_update ", fixed(1e3 * ours.fused_call_seconds, 3), " ms");
  } else if (ours.extra_bytes) {
    notes = concat("extra memory ", fixed(*ours.extra_bytes / 1e6, 1), " MB, or ",
                   fixed(*ours.extra_bytes / static_cast<double>(job.data.rows), 1), " bytes a row");
  } else {
    notes = "extra memory unknown";
  }

  const std::string steps = concat(ours.steps, " steps", peer ? concat(" against ", peer->steps) : "");
  if (job.timed == task::default_fit) {
    notes += "; the best start took " + steps;
  } else if (ours.steps != timed_steps || (peer && peer->steps != timed_steps)) {
    notes += "; stopped early, so compared per step: " + steps;
  }
  if (peer) notes += "; " + peer->notes;
  if (peer && !peer->handicap.empty()) notes += "; " + peer->handicap;
  return notes;
}

outcome outcome_of(const row& job, const our_run& ours, const std::optional<peer_fit>& peer) {
  const bool counts_steps = job.timed != task::default_fit;
  const double seconds = job.timed == task::gpu_step ? ours.step_seconds : ours.fit_seconds;
  // Nominal rates: as if every step read the whole table and measured every distance.
  const double giga_steps = steps_shown(job, ours) / seconds / 1e9;
  const double gb_per_second = giga_steps * static_cast<double>(job.data.bytes());
  const double gflops = giga_steps * static_cast<double>(2 * job.data.rows * job.data.cols * job.clusters);

  outcome shown{
      .seconds = seconds, .counters = {{"inertia", ours.inertia}}, .notes = notes_of(job, ours, peer)};
  const auto add = [&](const char* heading, const std::string& cell) {
    shown.headings.emplace_back(heading);
    shown.cells.push_back(cell);
  };
  const int decimals = job.timed == task::gpu_step ? 3 : 1;
  add(job.timed == task::gpu_step ? "our step ms" : "our fit ms", fixed(1e3 * seconds, decimals));
  if (counts_steps) {
    add("GB/s", fixed(gb_per_second, 1));
    add("GFLOP/s", fixed(gflops, 0));
  }
  add("our inertia", six_digits(ours.inertia));
  if (!peer) return shown;

  const double peer_seconds =
      peer->seconds * (counts_steps ? steps_shown(job, ours) / static_cast<double>(peer->steps) : 1);
  const double ratio = peer_seconds / seconds;
  add("peer inertia", six_digits(peer->inertia));
  add("peer ms", fixed(1e3 * peer_seconds, decimals));
  add("ratio", fixed(ratio, 2) + "x");
  if (job.target_ratio) {
    add("target", concat(*job.target_ratio, "x"));
    add("met", peer->handicap.empty() ? yes_or_no(ratio >= *job.target_ratio) : "void");
  }
  shown.counters["peer_ms"] = 1e3 * peer_seconds;
  shown.counters["peer_inertia"] = peer->inertia;
  shown.peers.push_back(peer->description);
  return shown;
}

outcome run(const row& job, test_bed& bed) {
  const table& data = bed.data && bed.data->spec() == job.data ? *bed.data : bed.data.emplace(job.data);
  const our_run ours = run_ours(job, data);
  const std::optional<peer_fit> peer = bed.peers.time(job, data);
  if (peer && !(ours.inertia <= (1 + inertia_slack) * peer->inertia)) {
    throw std::runtime_error(
        concat("wrong answer: an inertia of ", ours.inertia, " against the peer's ", peer->inertia));
  }
  return outcome_of(job, ours, peer);
}

}  // namespace

std::vector<runnable_row> runnable_rows(const peer_process& python) {
  const auto bed = std::make_shared<test_bed>(test_bed{python_peers(python)});
  std::vector<runnable_row> rows;
  for (const row& job : all_rows()) {
    rows.push_back(
        {"kmeans/" + job.name(), job.timed == task::gpu_step, [job, bed] { return run(job, *bed); }});
  }
  return rows;
}

}  // namespace paraxis::bench::kmeans_family
