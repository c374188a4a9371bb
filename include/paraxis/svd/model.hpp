#pragma once

#include <optional>
#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/primitives/jacobi/sweep_report.hpp"
#include "paraxis/svd/options.hpp"

namespace paraxis::detail {

/// What `svd` holds.
template <class T>
struct svd_model {
  using S = working_of<T>;

  index_t rows = 0;
  index_t cols = 0;
  std::vector<real_of<S>> scaled_values{};  ///< All that were found, kept or not.
  int exponent = 0;
  stored_vector<real_of<T>> values{};
  std::optional<index_t> rank{};
  bool has_vectors = false;
  stored_matrix<T> u{};
  stored_matrix<T> v{};
  svd_method method = svd_method::automatic;
  sweep_report report{};
  std::vector<warning> warnings{};
  index_t rows_elsewhere = 0;  ///< On other ranks.
  stored_vector<real_of<T>> residuals{};
};

}  // namespace paraxis::detail
