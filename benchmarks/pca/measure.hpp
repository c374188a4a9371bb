#pragma once

#include <optional>
#include <string>

#include "pca/python_peers.hpp"
#include "pca/rows.hpp"
#include "pca/table.hpp"

namespace paraxis::bench::pca_family {

struct measurement {
  double seconds = 0;
  double error = 0;
  double gb_per_second = 0;  ///< Of the table, counted once.
  double memory_share = 0;
  double share_of_fit = 0;
  double device_bytes = 0;
  std::string method;
  std::optional<peer_run> rival{};
  std::optional<double> read_gb_per_second{};  ///< What the memory can deliver.
};

/// Measures rows, and keeps the last one's table for the next.
class test_bed {
 public:
  explicit test_bed(const peer_process& python) : peers_(python) {}

  /// Throws where our answer is wrong.
  measurement measure(const row& job);

 private:
  measurement measure_ours(const row& job, const table& data, int threads);

  python_peers peers_;
  std::optional<table> table_;
};

}  // namespace paraxis::bench::pca_family
