#pragma once

#include "paraxis/io/saved/transfer.hpp"
#include "paraxis/primitives/reductions/column_summary.hpp"

// The columns' moments, with which a loaded model's `partial_fit` can go on. docs/models.md lists the names.
namespace paraxis::detail {

inline constexpr const char* summary_marker = "summary_moments";

/// Returns the moments as written or read.
column_summary transfer_moments(auto& file, column_summary summary, index_t cols, index_t fewest_rows) {
  constexpr index_t terms = 7;
  tensor_values<double> moments(std::ssize(summary.columns), terms);
  for (index_t col = 0; col < moments.rows(); ++col) {
    const column_moment& one = summary.columns[col];
    moments.row(col) << one.prescale, one.origin, one.offset, one.mean_square, one.minimum, one.maximum,
        one.shifted_sum;
  }
  file.tensor(summary_marker, moments, {cols, terms});
  file.tensor("summary_weight", summary.weight, {});
  file.result("summary_rows", summary.rows);

  constexpr index_t most_rows = index_t{1} << 61;
  require(summary.weight > 0 && summary.rows >= fewest_rows && summary.rows < most_rows,
          "the summary has an impossible number of rows, or weight");
  summary.columns.clear();
  for (const auto& one : moments.rowwise()) {
    require(one[0] > 0 && one[3] >= 0 && one[4] <= one[5],
            "the summary has a column with impossible moments");
    summary.columns.push_back({one[0], one[1], one[2], one[3], one[4], one[5], one[6]});
  }
  return summary;
}

}  // namespace paraxis::detail
