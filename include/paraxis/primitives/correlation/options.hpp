#pragma once

#include "paraxis/core/options.hpp"
#include "paraxis/core/progress.hpp"
#include "paraxis/data/mapped_table.hpp"
#include "paraxis/data/row_weights.hpp"

namespace paraxis {

/// How a symmetric p x p result is stored.
enum class symmetric_layout {
  full,    ///< p x p.
  packed,  ///< p (p + 1) / 2 x 1: the upper triangle, column by column, as LAPACK packs it.
};

struct covariance_options {
  row_weights weights{};  ///< How many times each row counts.
  double ddof = 1;  ///< Covariances divide by the total weight less this. Correlations do not depend on it.
  symmetric_layout layout = symmetric_layout::full;  ///< The result's shape.
  progress_callback progress{};                      ///< Told of each pass, and can cancel.
};

namespace detail {

template <>
struct option_list<covariance_options> {
  static void visit(auto& options, auto&& option) {
    option("ddof", options.ddof);
    option("layout", options.layout);
  }
};

enum class pair_statistic { covariance, correlation };

inline cell shape_of(symmetric_layout layout, index_t size) {
  return layout == symmetric_layout::full ? cell{size, size} : cell{size * (size + 1) / 2, 1};
}

}  // namespace detail

}  // namespace paraxis
