#pragma once

#include <optional>
#include <string>

#include "svd/problem.hpp"
#include "svd/rows.hpp"

namespace paraxis::bench::svd_family {

struct our_run {
  double seconds = 0;
  factors answer{};
  std::string method{};
  int sweeps = 0;
  std::optional<double> peak_bytes{};
};

our_run run_ours_on_cpu(const row& job, const problem& data);

/// Only in a build with CUDA.
our_run run_ours_on_gpu(const row& job, const problem& data);

}  // namespace paraxis::bench::svd_family
