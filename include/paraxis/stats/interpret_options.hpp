#pragma once

#include <Eigen/Core>
#include <string>
#include <vector>

#include "paraxis/core/optional_count.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/stats/pca_interpretation.hpp"

namespace paraxis {

/// Rows or variables that are placed on the axes without having shaped them.
struct supplement {
  Eigen::MatrixXd values{};
  std::vector<std::string> names{};
};

struct interpret_options {
  /// How many leading axes to place points on. By default 5, or all that the model has if fewer.
  optional_count axes{};
  row_weights weights{};  ///< Those of the fit.
  table_names names{};    ///< Of the table's rows and variables.
  double alpha = 0.05;    ///< For the limits of T squared and Q.

  supplement supplementary_rows{};       ///< With the table's columns.
  supplement supplementary_variables{};  ///< With the table's rows.
  /// Each level is placed at the mean of its rows.
  std::vector<categorical_variable> categorical_variables{};
};

}  // namespace paraxis
