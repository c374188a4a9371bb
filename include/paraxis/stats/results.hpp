#pragma once

#include <vector>

#include "paraxis/core/warning.hpp"
#include "paraxis/data/stored_matrix.hpp"
#include "paraxis/stats/outlier_findings.hpp"

namespace paraxis::detail {

/// A `column_statistics`, free of Eigen.
struct column_figures {
  enum figure { mean, deviation, minimum, lower_quartile, median, upper_quartile, maximum, count };

  index_t rows = 0;
  double weight = 0;
  stored_matrix<double> by_column{};  ///< A row for each column, and a column for each `figure`.
  stored_matrix<double> correlation{};
  std::vector<warning> warnings{};
};

/// An `outlier_list`, free of Eigen.
struct found_outliers : outlier_findings {
  std::vector<double> squared_distances{};
};

/// Rows on a PCA's axes, in units of `unit`. Its matrices are on the host.
struct placed_rows {
  matrix_ref<double> coordinates;
  matrix_ref<double> squares;  ///< Each row's squared distance to the origin, and to the span of the axes.
  double unit = 1;
};

}  // namespace paraxis::detail
