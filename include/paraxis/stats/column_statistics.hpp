#pragma once

#include <Eigen/Core>
#include <vector>

#include "paraxis/core/index.hpp"
#include "paraxis/core/warning.hpp"

namespace paraxis {

/// What `describe` found, over the rows of positive weight. Each vector has an entry per column.
struct column_statistics {
  index_t rows = 0;
  double weight = 0;  ///< The number of rows, or the sum of their weights.
  Eigen::VectorXd mean{};
  Eigen::VectorXd deviation{};
  Eigen::VectorXd minimum{};
  Eigen::VectorXd lower_quartile{};
  Eigen::VectorXd median{};
  Eigen::VectorXd upper_quartile{};
  Eigen::VectorXd maximum{};
  Eigen::MatrixXd correlation{};  ///< Empty unless asked for. A constant column's row and column hold 0.
  std::vector<warning> warnings{};

  /// The upper quartiles less the lower ones.
  [[nodiscard]] Eigen::VectorXd interquartile_range() const { return upper_quartile - lower_quartile; }
};

}  // namespace paraxis
