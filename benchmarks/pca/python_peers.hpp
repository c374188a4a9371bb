#pragma once

#include <optional>
#include <span>

#include "outcome.hpp"
#include "pca/rows.hpp"
#include "pca/table.hpp"
#include "peer.hpp"

namespace paraxis::bench::pca_family {

/// Has the peers' process time its fits, and judge answers in float64. See peers/pca/server.py.
class python_peers {
 public:
  explicit python_peers(const peer_process& python) : python_(python) {}

  peer_run time(const row& job, const table& data, int threads);
  double error_of(std::span<const double> answer, const row& job, const table& data);

 private:
  void load(const table& data, const row& job);

  const peer_process& python_;
  std::optional<table_spec> loaded_;
};

}  // namespace paraxis::bench::pca_family
