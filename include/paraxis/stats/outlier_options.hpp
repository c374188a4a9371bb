#pragma once

#include <optional>
#include <vector>

#include "paraxis/core/progress.hpp"
#include "paraxis/data/row_weights.hpp"
#include "paraxis/stats/outlier_findings.hpp"

namespace paraxis {

/// The values that are ordinary in one column, counting from 0.
struct allowed_range {
  index_t column = 0;
  value_range range{};
};

struct outlier_options {
  outlier_rule rule = outlier_rule::iqr;  ///< What makes a row odd.
  std::optional<double> factor{};         ///< By default 1.5 for `iqr`, and 3 for `sigma`.
  std::optional<double> alpha{};          ///< By default 0.001 for `mahalanobis`, and 0.05 for the two tests.
  std::vector<allowed_range> ranges{};    ///< For `range`. Any value is ordinary in the other columns.
  row_weights weights{};                  ///< A row of weight 0 is never odd. The two tests take no weights.
  double ddof = 1;                        ///< For `sigma` and `mahalanobis`.
  bool skip_missing = false;     ///< A NaN is then a missing cell, which sets no limit and is never odd.
  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

}  // namespace paraxis
