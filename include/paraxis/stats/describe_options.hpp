#pragma once

#include "paraxis/core/options.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/row_weights.hpp"

namespace paraxis {

struct describe_options {
  row_weights weights{};    ///< How many times each row counts.
  double ddof = 1;          ///< Deviations divide by the total weight less this.
  bool correlation = true;  ///< False spares the p x p matrix.
  /// A NaN is then a missing cell. It counts in no column's figures, and in the correlations as the mean.
  bool skip_missing = false;
  progress_callback progress{};  ///< Told of each pass, and can cancel.
};

template <>
struct detail::option_list<describe_options> {
  static void visit(auto& options, auto&& option) {
    option("ddof", options.ddof);
    option("correlation", options.correlation);
    option("skip_missing", options.skip_missing);
  }
};

}  // namespace paraxis
