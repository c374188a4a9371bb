#pragma once

#include <optional>

#include "kmeans/rows.hpp"
#include "kmeans/table.hpp"

namespace paraxis::bench::kmeans_family {

struct our_run {
  double fit_seconds = 0;
  index_t steps = 0;  ///< Of that fit.
  double inertia = 0;
  std::optional<double> extra_bytes{};  ///< On the CPU: how far a fit raises the peak of memory.
  double step_seconds = 0;              ///< On the GPU: what one more step adds to a fit.
  double fused_call_seconds = 0;        ///< On the GPU: one `assign_and_update`.
};

/// Times paraxis on a row. Throws where its answer is wrong.
our_run run_ours(const row& job, const table& data);

}  // namespace paraxis::bench::kmeans_family
