#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "paraxis/core/index.hpp"

namespace paraxis {

/// What a `warning` is about.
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
  dominant_column,     ///< One column of an unstandardised table holds nearly all the variance.
  approximate,         ///< A randomized result, or an operator's, may be far from the true one.
};

/// The value's name, as C++ spells it. Empty beyond the last kind.
constexpr std::string_view name_of(warning_kind kind) {
  switch (kind) {
    case warning_kind::constant_columns:
      return "constant_columns";
    case warning_kind::null_axes:
      return "null_axes";
    case warning_kind::ill_conditioned:
      return "ill_conditioned";
    case warning_kind::out_of_range:
      return "out_of_range";
    case warning_kind::negligible_columns:
      return "negligible_columns";
    case warning_kind::small_total_weight:
      return "small_total_weight";
    case warning_kind::rank_deficient:
      return "rank_deficient";
    case warning_kind::iteration_limit:
      return "iteration_limit";
    case warning_kind::redundant_images:
      return "redundant_images";
    case warning_kind::blank_images:
      return "blank_images";
    case warning_kind::too_few_rows:
      return "too_few_rows";
    case warning_kind::no_spread:
      return "no_spread";
    case warning_kind::estimated:
      return "estimated";
    case warning_kind::dominant_column:
      return "dominant_column";
    case warning_kind::approximate:
      return "approximate";
  }
  return {};
}

/// Something that the caller should know about a result that was still computed.
struct warning {
  warning_kind kind;               ///< For a program to tell warnings apart.
  std::string message;             ///< Names no row or column, so that a caller can add its own names.
  std::vector<index_t> columns{};  ///< The columns concerned, counting from 0.
  std::vector<index_t> rows{};     ///< Likewise.
};

/// A `dominant_column` warning, if one of several columns' variances is over 95% of their sum. An
/// unstandardised fit then sees little else, and the column is often an identifier.
inline std::optional<warning> dominance_warning(std::span<const double> variances) {
  const auto largest = std::max_element(variances.begin(), variances.end());
  const double total = std::accumulate(variances.begin(), variances.end(), 0.0);
  if (variances.size() < 2 || !(*largest > 0.95 * total)) return std::nullopt;
  return warning{warning_kind::dominant_column,
                 "one column holds " + std::to_string(static_cast<int>(100 * (*largest / total))) +
                     "% of the variance, so the fit shows little else; standardise, or leave it out if it is "
                     "an identifier",
                 {largest - variances.begin()}};
}

}  // namespace paraxis
