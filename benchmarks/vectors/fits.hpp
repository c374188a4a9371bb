#pragma once

#include <optional>

#include "vectors/python_side.hpp"
#include "vectors/rows.hpp"

namespace paraxis::bench::vectors_family {

/// Of all the fits of a row. Their centroids lie below each other.
struct our_fits {
  double seconds = 0;
  std::optional<double> peak_bytes{};
  centroid_rows start{};  ///< Empty unless the row takes exact steps.
  centroid_rows centroids{};
  Eigen::MatrixXi labels{};    ///< A column for each fit.
  Eigen::VectorXd inertias{};  ///< As reported.
  double steps = 0;            ///< The mean.
  double error = 0;            ///< The worst of the inertias'.
};

/// Times paraxis on a row. Throws where a label or an inertia is wrong, or a cluster is empty.
our_fits run_fits(const row& job, const table& data);

}  // namespace paraxis::bench::vectors_family
