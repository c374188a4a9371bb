#pragma once

#include <optional>
#include <string>

#include "outcome.hpp"
#include "peer.hpp"
#include "svd/problem.hpp"
#include "svd/rows.hpp"

namespace paraxis::bench::svd_family {

struct measurement {
  double seconds = 0;
  double error = 0;
  std::string method;
  int sweeps = 0;
  std::optional<double> peak_bytes;
};

/// Throws where our answer is wrong.
measurement measure_ours(const row& job, const problem& data);

peer_run measure_peer(rival peer, const row& job, const problem& data, const peer_process& python);

}  // namespace paraxis::bench::svd_family
