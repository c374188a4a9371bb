#include "comparison.hpp"

#include "report.hpp"

namespace paraxis::bench {

outcome outcome_of(const comparison& result) {
  const std::optional<peer_run>& peer = result.peer;
  outcome shown{
      .seconds = result.seconds,
      .counters = {{"error", result.error}},
      .headings = {"ours ms", "GB/s", "peer ms", "ratio", "target", "met", "our err", "peer err"},
      .cells = {fixed(1e3 * result.seconds, 2), result.gb_per_second ? fixed(*result.gb_per_second, 1) : "",
                peer ? fixed(1e3 * peer->seconds, 2) : "",
                peer ? fixed(peer->seconds / result.seconds, 2) + "x" : "", result.target, result.verdict,
                scientific(result.error), peer ? scientific(peer->error) : ""},
      .notes = result.notes};
  if (result.gb_per_second) shown.counters["GB/s"] = *result.gb_per_second;
  if (!peer) return shown;

  shown.counters["peer_ms"] = 1e3 * peer->seconds;
  shown.counters["peer_error"] = peer->error;
  if (!peer->description.empty()) shown.peers.push_back(peer->description);
  if (!peer->handicap.empty()) shown.notes += "; " + peer->handicap;
  return shown;
}

}  // namespace paraxis::bench
