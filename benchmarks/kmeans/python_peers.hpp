#pragma once

#include <optional>
#include <string>

#include "kmeans/rows.hpp"
#include "kmeans/table.hpp"
#include "peer.hpp"

namespace paraxis::bench::kmeans_family {

struct peer_fit {
  double seconds = 0;
  index_t steps = 0;
  double inertia = 0;       ///< Summed in double, off the clock.
  std::string description;  ///< Its version, and its BLAS kernel or GPU.
  std::string handicap;     ///< Why a ratio against it does not count; empty if it does.
  std::string notes;        ///< Which peers ran.
};

/// Has the peers' process time its fits. See peers/kmeans/server.py.
class python_peers {
 public:
  explicit python_peers(const peer_process& python) : python_(python) {}

  /// The fastest of the row's peers. Nothing if PARAXIS_BENCH_PEERS is 0.
  std::optional<peer_fit> time(const row& job, const table& data);

 private:
  void load(const table& data);

  const peer_process& python_;
  std::optional<table_spec> loaded_;
};

}  // namespace paraxis::bench::kmeans_family
