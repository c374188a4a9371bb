#pragma once

#include <optional>
#include <string>

#include "peer.hpp"
#include "rows.hpp"
#include "table.hpp"

namespace paraxis::bench {

struct measurement {
  double seconds = 0;
  double error = 0;
  double gb_per_second = 0;  ///< Of the table, counted once.
  double memory_share = 0;
  std::string method;
  std::optional<peer_run> rival{};
  std::optional<double> read_gb_per_second{};  ///< What the memory can deliver.

  [[nodiscard]] double ratio() const { return rival ? rival->seconds / seconds : 0; }
};

/// Measures rows, and keeps the last one's table for the next.
class test_bed {
 public:
  test_bed(const std::string& python, const std::string& script) : peers_(python, script) {}

  /// Throws where our answer is wrong.
  measurement measure(const row& job);

 private:
  measurement measure_ours(const row& job, const table& data, int threads);

  peer_process peers_;
  std::optional<table> table_;
};

}  // namespace paraxis::bench
