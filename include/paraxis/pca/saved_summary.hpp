#pragma once

#include <algorithm>

#include "paraxis/io/saved/transfer.hpp"
#include "paraxis/primitives/correlation/running_summary.hpp"

// The saved state of a pca's `partial_fit`, so that it can resume. docs/models.md lists the names.
namespace paraxis::detail {

inline constexpr index_t moment_terms_saved = 7;
inline constexpr const char* summary_marker = "summary_moments";

void transfer_summary(auto& file, running_summary& summary, index_t cols) {
  using rows = tensor_values<double>;
  rows moments(summary.cols(), moment_terms_saved);
  for (index_t col = 0; col < moments.rows(); ++col) {
    const column_moment& one = summary.moments.columns[col];
    moments.row(col) << one.prescale, one.origin, one.offset, one.mean_square, one.minimum, one.maximum,
        one.shifted_sum;
  }
  rows scatter = rows::Map(summary.scatter.data(), std::ssize(summary.scatter) / cols, cols);
  rows factor = rows::Map(summary.rows.data(), summary.row_count(), cols);
  bool has_single_products = summary.products == precision::single;

  file.tensor(summary_marker, moments, {cols, moment_terms_saved});
  file.tensor("summary_scatter", scatter, {any_length, cols});
  file.tensor("summary_factor", factor, {any_length, cols});
  file.tensor("summary_weight", summary.moments.weight, {});
  file.result("summary_rows", summary.moments.rows);
  file.result("summary_has_single_products", has_single_products);

  constexpr index_t most_rows = index_t{1} << 61;
  require(summary.moments.weight > 0 && summary.moments.rows >= 2 && summary.moments.rows < most_rows,
          "the summary has an impossible number of rows, or weight");
  require(scatter.rows() == cols ||
              (scatter.rows() == 0 && factor.rows() >= std::min(summary.moments.rows - 1, cols)),
          "the summary's matrices have too few rows");
  summary.moments.columns.clear();
  for (const auto& one : moments.rowwise()) {
    require(one[0] > 0 && one[3] >= 0 && one[4] <= one[5],
            "the summary has a column with impossible moments");
    summary.moments.columns.push_back({one[0], one[1], one[2], one[3], one[4], one[5], one[6]});
  }
  summary.scatter.assign(scatter.data(), scatter.data() + scatter.size());
  summary.rows.assign(factor.data(), factor.data() + factor.size());
  summary.products = has_single_products ? precision::single : precision::full;
}

}  // namespace paraxis::detail
