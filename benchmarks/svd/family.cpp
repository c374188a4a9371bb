#include <algorithm>

#include "comparison.hpp"
#include "families.hpp"
#include "report.hpp"
#include "svd/judge.hpp"
#include "svd/measure.hpp"

namespace paraxis::bench::svd_family {
namespace {

using detail::concat;

std::string verdict_of(const row& job, const measurement& ours, const std::optional<peer_run>& peer) {
  if (!job.target_ratio && !job.target_workspace) return "";
  if (peer && !peer->handicap.empty()) return "void";
  if (job.target_ratio && peer && peer->seconds / ours.seconds < *job.target_ratio) return yes_or_no(false);
  if (!job.target_workspace) return yes_or_no(true);
  return ours.workspace ? yes_or_no(*ours.workspace <= *job.target_workspace) : "void";
}

std::string notes_of(const row& job, const measurement& ours, const std::vector<peer_run>& peers) {
  std::string notes = ours.method;
  if (ours.sweeps > 0) notes += concat(", ", ours.sweeps, " sweeps");
  if (ours.workspace) {
    notes +=
        concat("; workspace ", fixed(*ours.workspace, 1), " copies (target ", *job.target_workspace, ")");
  } else if (job.target_workspace) {
    notes += "; this system cannot measure the workspace";
  }
  for (std::size_t i = 0; i < peers.size(); ++i) {
    notes += concat("; ", name_of(job.against[i]));
    if (peers.size() > 1)
      notes += concat(' ', fixed(1e3 * peers[i].seconds, 0), " ms, error ", scientific(peers[i].error));
    if (job.peer_sample) notes += concat(" timed on ", *job.peer_sample, " matrices and scaled");
    if (peers[i].error > error_bound(job.data)) notes += " (outside our error bound)";
  }
  return notes;
}

/// A handicap of any one carries over, since without it that one might have been the fastest.
std::optional<peer_run> fastest_of(const std::vector<peer_run>& peers) {
  if (peers.empty()) return std::nullopt;
  peer_run fastest = std::ranges::min(peers, {}, &peer_run::seconds);
  for (const peer_run& peer : peers) {
    if (!peer.handicap.empty()) fastest.handicap = peer.handicap;
  }
  return fastest;
}

outcome compare_with_peers(const row& job, const peer_process& python) {
  const problem data = make_problem(job.data);
  const measurement ours = measure_ours(job, data);
  std::vector<peer_run> peers;
  peers.reserve(job.against.size());
  for (const rival peer : job.against) peers.push_back(measure_peer(peer, job, data, python));

  const std::optional<peer_run> fastest = fastest_of(peers);
  outcome shown = outcome_of({.seconds = ours.seconds,
                              .error = ours.error,
                              .peer = fastest,
                              .target = job.target_ratio ? concat(*job.target_ratio, "x") : "",
                              .verdict = verdict_of(job, ours, fastest),
                              .notes = notes_of(job, ours, peers)});
  for (const peer_run& peer : peers) shown.peers.push_back(peer.description);
  if (ours.sweeps > 0) shown.counters["sweeps"] = ours.sweeps;
  if (ours.workspace) shown.counters["workspace"] = *ours.workspace;
  return shown;
}

/// The row's own time is the sum of the two.
outcome compare_orderings(row job) {
  const problem data = make_problem(job.data);
  outcome shown;
  for (const pair_ordering ordering : {pair_ordering::cyclic, pair_ordering::round_robin}) {
    job.options.ordering = ordering;
    const measurement run = measure_ours(job, data);
    const std::string name(name_of(ordering));
    shown.seconds += run.seconds;
    shown.counters.insert(
        {{name + "_ms", 1e3 * run.seconds}, {name + "_sweeps", run.sweeps}, {name + "_error", run.error}});
    shown.headings.insert(shown.headings.end(), {name + " ms", "sweeps", "error"});
    shown.cells.insert(shown.cells.end(),
                       {fixed(1e3 * run.seconds, 3), concat(run.sweeps), scientific(run.error)});
  }
  return shown;
}

}  // namespace

std::vector<runnable_row> runnable_rows(const peer_process& python) {
  std::vector<runnable_row> rows;
  for (const row& job : all_rows()) {
    const auto run = [job, &python] {
      return job.compares_orderings ? compare_orderings(job) : compare_with_peers(job, python);
    };
    rows.push_back({job.name, job.where == place::gpu, run});
  }
  return rows;
}

}  // namespace paraxis::bench::svd_family
