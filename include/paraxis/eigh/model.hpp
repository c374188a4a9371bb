#pragma once

#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/eigh/options.hpp"
#include "paraxis/primitives/jacobi/sweep_report.hpp"

namespace paraxis::detail {

/// What `eigh` holds.
template <class T>
struct eigh_model {
  eigh_method method;
  sweep_report report;
  stored_vector<real_of<T>> values{};
  stored_matrix<T> vectors{};
  std::vector<warning> warnings{};
  stored_vector<real_of<T>> residuals{};
  index_t size = 0;  ///< Of the matrix.
};

}  // namespace paraxis::detail
