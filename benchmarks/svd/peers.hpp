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

/// Decomposes `count` packed matrices of floats, of a size that it was built for.
using float_loop = void (*)(const float* a, std::ptrdiff_t count, float* u, float* values, float* v);

inline peer_answer time_loop(float_loop loop, const problem& data, const schedule& plan) {
  const std::vector<float> a = data.entries_as<float>();
  std::vector<float> u(a.size());
  std::vector<float> values(data.spec.rank() * data.spec.count);
  std::vector<float> v(a.size());
  const double seconds =
      median_seconds([&] { loop(a.data(), data.spec.count, u.data(), values.data(), v.data()); }, plan);
  return {seconds, {{u.begin(), u.end()}, {values.begin(), values.end()}, {v.begin(), v.end()}}};
}

/// `name` is a key of PEERS in peers/svd/solvers.py.
peer_answer time_in_python(const peer_process& python, const char* name, const problem& data,
                           const schedule& plan);

peer_answer time_eigen_bdcsvd(const problem& data, const schedule& plan);
peer_answer time_eigen_jacobi_loop(const problem& data, const schedule& plan);
peer_answer time_eigen_fixed_size(const problem& data, const schedule& plan);

/// Only in a build with CUDA.
peer_answer time_cusolver(rival routine, const problem& data, const schedule& plan);

}  // namespace paraxis::bench::svd_family
