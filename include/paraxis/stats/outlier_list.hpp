#pragma once

#include <Eigen/Core>

#include "paraxis/stats/outlier_findings.hpp"

namespace paraxis {

/// What `find_outliers` found.
struct outlier_list : outlier_findings {
  Eigen::VectorXd squared_distances{};  ///< For `mahalanobis`: every row's.
};

}  // namespace paraxis
