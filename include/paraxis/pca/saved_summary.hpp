#pragma once

#include <algorithm>

#include "paraxis/primitives/correlation/running_summary.hpp"
#include "paraxis/primitives/reductions/saved_moments.hpp"

// The saved state of a pca's `partial_fit`, so that it can resume. docs/models.md lists the names.
namespace paraxis::detail {

void transfer_summary(auto& file, running_summary& summary, index_t cols) {
  using rows = tensor_values<double>;
  rows scatter = rows::Map(summary.scatter.data(), std::ssize(summary.scatter) / cols, cols);
  rows factor = rows::Map(summary.rows.data(), summary.row_count(), cols);
  bool has_single_products = summary.products == precision::single;

  summary.moments = transfer_moments(file, summary.moments, cols, 2);
  file.tensor("summary_scatter", scatter, {any_length, cols});
  file.tensor("summary_factor", factor, {any_length, cols});
  file.result("summary_has_single_products", has_single_products);
  require(scatter.rows() == cols ||
              (scatter.rows() == 0 && factor.rows() >= std::min(summary.moments.rows - 1, cols)),
          "the summary's matrices have too few rows");
  summary.scatter.assign(scatter.data(), scatter.data() + scatter.size());
  summary.rows.assign(factor.data(), factor.data() + factor.size());
  summary.products = has_single_products ? precision::single : precision::full;
}

}  // namespace paraxis::detail
