#pragma once

#include <string>
#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis {

enum class warning_kind {
  constant_columns,    ///< Columns that cannot be standardised.
  null_axes,           ///< Axes without variance, which whitening scores as 0.
  ill_conditioned,     ///< A forced method cannot resolve small variances or rank; a filter is unstable.
  out_of_range,        ///< A result overflows or underflows the scalar type.
  negligible_columns,  ///< Columns that vary too little beside the others to count towards the rank.
  small_total_weight,  ///< The row weights barely exceed `ddof`, which inflates the variances.
  rank_deficient,      ///< A least-squares problem has many solutions.
  iteration_limit,     ///< k-means ran out of steps before it came to rest.
  redundant_images,    ///< Training images that add nothing to the ones before them.
  blank_images,        ///< Training images of one value throughout.
  too_few_rows,        ///< An outlier rule that could not flag any row among so few.
  no_spread,           ///< Columns that vary, but whose interquartile range is 0.
  estimated,           ///< k-means saw each row only once.
};

/// Something that the caller should know about a result that was still computed.
struct warning {
  warning_kind kind;
  std::string message;             ///< Names no row or column, so that a caller can add its own names.
  std::vector<index_t> columns{};  ///< The columns concerned, counting from 0.
  std::vector<index_t> rows{};     ///< Likewise.
};

}  // namespace paraxis
