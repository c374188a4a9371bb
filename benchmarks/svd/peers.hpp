#pragma once

#include <string>

#include "peer.hpp"
#include "svd/problem.hpp"
#include "svd/rows.hpp"
#include "timing.hpp"

namespace paraxis::bench::svd_family {

struct peer_answer {
  double seconds = 0;
  factors answer{};
  std::string description{};  ///< Its version, and its BLAS kernel or GPU.
  std::string handicap{};     ///< Why a ratio against it does not count; empty if it does.
};

/// `name` is a key of PEERS in peers/svd/solvers.py.
peer_answer time_in_python(const peer_process& python, const char* name, const problem& data,
                           const schedule& plan);

peer_answer time_eigen_bdcsvd(const problem& data, const schedule& plan);
peer_answer time_eigen_jacobi_loop(const problem& data, const schedule& plan);

/// Only in a build with CUDA.
peer_answer time_cusolver(rival routine, const problem& data, const schedule& plan);

}  // namespace paraxis::bench::svd_family
