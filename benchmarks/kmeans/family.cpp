#include <memory>
#include <stdexcept>

#include "families.hpp"
#include "kmeans/ours.hpp"
#include "kmeans/python_peers.hpp"
#include "words.hpp"

namespace paraxis::bench::kmeans_family {
namespace {

/// A peer's rounding, or its seeding, may lead it to a slightly better minimum.
constexpr double inertia_slack = 0.01;

/// What outlasts a row: its table serves the next one too.
struct test_bed {
  python_peers peers;
  std::optional<table> data{};
};

outcome outcome_of(const row& job, const our_run& ours) {
  outcome result{.seconds = ours.fit_seconds,
                 .error = ours.error,
                 .peak_bytes = ours.peak_bytes,
                 .target_ratio = job.target_ratio};
  const auto steps = static_cast<double>(ours.steps);
  if (job.is_default_fit) {
    result.notes.push_back(concat("the start that was kept took ", ours.steps, " steps"));
    return result;  // Its work depends on how soon each start converges.
  }
  if (job.times_one_step()) {
    result.seconds = ours.step_seconds;
    result.notes.push_back(concat("one step; a whole fit takes ", milliseconds(ours.fit_seconds / steps),
                                  " a step, and assign_and_update ", milliseconds(ours.fused_call_seconds)));
  } else {
    result.steps = steps;
    result.notes.push_back(concat(ours.steps, " steps"));
  }
  result.work =
      lloyd_work(job.data.type, static_cast<double>(job.data.rows), static_cast<double>(job.data.cols),
                 static_cast<double>(job.clusters), result.steps, on_gpu(job.where));
  return result;
}

peer_run compared(peer_fit peer, const row& job, const our_run& ours, outcome& result) {
  if (!(ours.inertia <= (1 + inertia_slack) * peer.inertia)) {
    throw std::runtime_error(
        concat("wrong answer: an inertia of ", ours.inertia, " against the peer's ", peer.inertia));
  }
  result.notes.push_back(concat("our inertia is ", fixed(ours.inertia / peer.inertia, 5), " of that of ",
                                peer.run.name, peer.method));
  if (job.is_default_fit) return peer.run;

  if (peer.steps != ours.steps)
    result.notes.push_back(concat("it took ", peer.steps, " steps, so its time is scaled"));
  peer.run.seconds *= result.steps / static_cast<double>(peer.steps);
  return peer.run;
}

outcome measure(const row& job, test_bed& bed) {
  const table& data = bed.data && bed.data->spec() == job.data ? *bed.data : bed.data.emplace(job.data);
  const our_run ours = run_ours(job, data);
  outcome result = outcome_of(job, ours);
  for (const char* peer : peers_of(job)) {
    result.add_peer(
        [&] { return compared(bed.peers.time(peer, job, data, ours.first_means), job, ours, result); });
  }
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

}  // namespace paraxis::bench::kmeans_family
