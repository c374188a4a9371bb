#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kmeans/table.hpp"
#include "place.hpp"
#include "timing.hpp"

namespace paraxis::bench::kmeans_family {

inline constexpr index_t timed_steps = 20;

/// One line of the report. It times a fit of `timed_steps` from given centroids, unless it says otherwise.
struct row {
  std::string name;
  table_spec data;
  index_t clusters = 0;
  place where = place::cpu;
  schedule plan{};
  bool is_default = true;
  bool is_default_fit = false;  ///< Ours at its defaults, against the peer's ten starts.

  bool has_peers = false;
  bool peer_uses_tf32 = false;
  std::optional<double> target_ratio{};

  /// On a resident table, a row times what one more step adds to a fit.
  [[nodiscard]] bool times_one_step() const { return on_gpu(where) && where != place::gpu_from_host; }
};

/// Rows that share a table are adjacent, so that each table is made once.
std::vector<row> all_rows(bool is_quick);

}  // namespace paraxis::bench::kmeans_family
