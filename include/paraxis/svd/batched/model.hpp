#pragma once

#include <vector>

#include "paraxis/core/progress.hpp"
#include "paraxis/data/batch_view.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/primitives/rotations/rotation.hpp"
#include "paraxis/svd/batched/options.hpp"

namespace paraxis::detail {

struct batch_request {
  bool is_hermitian;
  svd_vectors vectors;
  triangle read;
  sweep_limits limits;
  stage pass;
};

/// What `batched_svd` and `batched_eigh` hold. The matrices' vectors stand side by side.
template <class T>
struct batch_model {
  index_t rows = 0;
  index_t cols = 0;
  stored_batch<real_of<T>> values;
  stored_batch<T> u;
  stored_batch<T> v;
  std::vector<batch_status> statuses{};

  [[nodiscard]] index_t count() const { return std::ssize(statuses); }
};

template <class T>
struct batch_solution {
  stored_batch<T> values;  ///< Side by side.
  std::vector<index_t> ranks;
  std::vector<double> residual_norms{};  ///< One for each column of `values`, if there were right-hand sides.
};

}  // namespace paraxis::detail
