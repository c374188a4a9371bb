#pragma once

#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/data/stored_matrix.hpp"

namespace paraxis::detail {

/// A `least_squares_result`, free of Eigen.
template <class T>
struct least_squares_fit {
  stored_matrix<T> solution;
  stored_vector<real_of<T>> residual_norms;
  index_t rank = 0;
  std::vector<warning> warnings{};
  stored_vector<T> intercepts{};
};

}  // namespace paraxis::detail
