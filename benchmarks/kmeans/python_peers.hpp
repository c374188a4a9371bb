#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kmeans/judge.hpp"
#include "kmeans/rows.hpp"
#include "kmeans/table.hpp"
#include "outcome.hpp"
#include "peer.hpp"

namespace paraxis::bench::kmeans_family {

struct peer_fit {
  peer_run run;
  index_t steps = 0;
  double inertia = 0;  ///< Summed in double, off the clock.
  std::string method;  ///< To follow its name, where it had a choice.
};

/// By their names in peers/kmeans/server.py. None if PARAXIS_BENCH_PEERS is 0.
std::vector<const char*> peers_of(const row& job);

/// Has the peers' process time its fits. See peers/kmeans/server.py.
class python_peers {
 public:
  explicit python_peers(const peer_process& python) : python_(python) {}

  /// `first_means` are the exact centroids after one step, by which the peer's are judged.
  peer_fit time(const char* peer, const row& job, const table& data, const centroid_rows& first_means);

 private:
  void load(const table& data);

  const peer_process& python_;
  std::optional<table_spec> loaded_;
};

}  // namespace paraxis::bench::kmeans_family
