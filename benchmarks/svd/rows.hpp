#pragma once

#include <optional>
#include <paraxis/svd/options.hpp>
#include <string>
#include <vector>

#include "place.hpp"
#include "svd/problem.hpp"
#include "timing.hpp"

namespace paraxis::bench::svd_family {

/// What is timed. A problem of many matrices makes `svd` and `eigh` a batch, and `fixed_size` a loop.
enum class operation { svd, bidiagonalize, bidiagonalize_with_factors, eigh, jacobi_eigh, fixed_size };

enum class rival {
  gesdd,
  gejsv,
  numpy,
  torch,
  eigen_bdcsvd,
  eigen_jacobi_loop,
  gesvdp,
  gesvdj,
  gesvdj_batched,
  gebrd,
  gebrd_and_orgbr,
  syevd,
  syev_batched,
  lapack_syevd,
  torch_eigh,
  eigen_fixed_size,
};

const char* name_of(rival peer);

/// One line of the report: a job, what it is timed against, and its targets.
struct row {
  std::string name;
  problem_spec data;
  place where = place::cpu;
  operation timed = operation::svd;
  svd_options options{};
  schedule plan{};
  storage_order order = column_major;
  bool is_default = true;

  std::vector<rival> against{};  ///< The fastest one counts.
  std::optional<double> target_ratio{};
  std::optional<double> target_seconds{};
  std::optional<index_t>
      peer_sample{};  ///< The peer gets only this many matrices, and its time is scaled up.
  std::optional<double> target_workspace{};  ///< Extra peak memory less the results, in copies of the matrix.
  bool compares_orderings = false;           ///< Our `round_robin` takes the place of a peer.
};

std::vector<row> all_rows(bool is_quick);

/// Those under solvers/.
std::vector<row> solver_rows(bool is_quick);

}  // namespace paraxis::bench::svd_family
