#include "families.hpp"
#include "svd/judge.hpp"
#include "svd/measure.hpp"
#include "words.hpp"

namespace paraxis::bench::svd_family {
namespace {

least_work work_of(const row& job) {
  const problem_spec& spec = job.data;
  const auto cols = static_cast<double>(spec.cols);
  if (spec.is_symmetric) return eigh_work(spec.type, cols, static_cast<double>(spec.count));
  if (job.timed != operation::svd && job.timed != operation::fixed_size)
    return bidiagonalize_work(spec.type, cols, job.timed == operation::bidiagonalize_with_factors);
  return svd_work(spec.type, static_cast<double>(spec.rows), cols, static_cast<double>(spec.count));
}

/// In copies of the matrix. A GPU's peak already leaves the results out.
std::optional<double> workspace_of(const row& job, const measurement& ours) {
  if (!ours.peak_bytes) return std::nullopt;
  const problem_spec& spec = job.data;
  const index_t results =
      on_gpu(job.where) ? 0 : (spec.rows + (spec.is_symmetric ? 0 : spec.cols) + 1) * spec.rank();
  return (*ours.peak_bytes / size_of(spec.type) - static_cast<double>(results)) /
         static_cast<double>(spec.entries());
}

void compare_with_round_robin(outcome& result, row job, const problem& data) {
  job.options.ordering = pair_ordering::round_robin;
  const measurement other = measure_ours(job, data);
  result.peers.push_back(
      {.name = "our round_robin", .seconds = other.seconds, .error = other.error, .is_ours = true});
  result.notes.push_back(concat(other.sweeps, " sweeps by round_robin"));
}

outcome compare_with_peers(row job, const peer_process& python) {
  if (job.compares_orderings) job.options.ordering = pair_ordering::cyclic;
  const problem data = make_problem(job.data);
  const measurement ours = measure_ours(job, data);
  outcome result{.seconds = ours.seconds,
                 .error = ours.error,
                 .peak_bytes = ours.peak_bytes,
                 .work = work_of(job),
                 .target_ratio = job.target_ratio,
                 .notes = {ours.method}};
  if (ours.sweeps > 0) result.notes.push_back(concat(ours.sweeps, " sweeps"));
  if (job.target_seconds)
    result.conditions.push_back(
        at_most(concat(1e3 * *job.target_seconds, " ms"), ours.seconds, *job.target_seconds));
  if (job.target_workspace) {
    const std::optional<double> workspace = workspace_of(job, ours);
    result.conditions.push_back(
        at_most(concat(*job.target_workspace, " copies"), workspace, *job.target_workspace));
    if (workspace) result.notes.push_back(concat("a workspace of ", fixed(*workspace, 1), " copies"));
  }

  if (job.compares_orderings) compare_with_round_robin(result, job, data);
  for (const rival peer : job.against) result.add_peer([&] { return measure_peer(peer, job, data, python); });
  for (const peer_run& peer : result.peers) {
    if (job.peer_sample)
      result.notes.push_back(concat(peer.name, " is timed on ", *job.peer_sample, " matrices, and scaled"));
    if (peer.error > error_bound(job.data)) result.notes.push_back(peer.name + " is outside our error bound");
  }
  return result;
}

}  // namespace

std::vector<runnable_row> runnable_rows(const run_setup& setup) {
  std::vector<runnable_row> rows;
  for (const row& job : all_rows(setup.is_quick)) {
    rows.push_back({job.name, job.where, job.is_default,
                    [job, &python = setup.python] { return compare_with_peers(job, python); }});
  }
  return rows;
}

}  // namespace paraxis::bench::svd_family
