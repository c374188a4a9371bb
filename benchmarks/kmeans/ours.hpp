#pragma once

#include <optional>

#include "kmeans/judge.hpp"
#include "kmeans/rows.hpp"
#include "kmeans/table.hpp"

namespace paraxis::bench::kmeans_family {

struct our_run {
  double fit_seconds = 0;
  index_t steps = 0;  ///< Of that fit.
  double inertia = 0;
  double error = 0;             ///< Of the centroids after one step, or of a default fit's inertia.
  centroid_rows first_means{};  ///< The exact centroids after one step.
  std::optional<double> peak_bytes{};
  double step_seconds = 0;        ///< On a resident table: what one more step adds to a fit.
  double fused_call_seconds = 0;  ///< On a resident table: one `assign_and_update`.
};

/// Times paraxis on a row. Throws where its answer is wrong.
our_run run_ours(const row& job, const table& data);

}  // namespace paraxis::bench::kmeans_family
