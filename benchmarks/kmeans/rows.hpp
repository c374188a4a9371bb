#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kmeans/table.hpp"
#include "timing.hpp"

namespace paraxis::bench::kmeans_family {

inline constexpr index_t timed_steps = 20;

enum class task {
  cpu_steps,   ///< A whole fit of `timed_steps` from given centroids.
  gpu_step,    ///< One step on a resident table.
  default_fit  ///< Ten starts with their seeding, on the CPU.
};

/// One line of the report.
struct row {
  task timed = task::cpu_steps;
  table_spec data;
  index_t clusters = 0;
  std::optional<double> target_ratio{};
  bool peer_uses_tf32 = false;
  bool is_between = false;  ///< A shape between those that have targets.

  [[nodiscard]] std::string name() const;
  [[nodiscard]] schedule plan() const;
};

/// Rows that share a table are adjacent, so that each table is made once.
std::vector<row> all_rows();

}  // namespace paraxis::bench::kmeans_family
