#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "paraxis/core/index.hpp"
#include "paraxis/core/value_range.hpp"
#include "paraxis/core/warning.hpp"

namespace paraxis {

/// What makes a row odd.
enum class outlier_rule {
  iqr,          ///< A cell more than `factor` interquartile ranges beyond its column's quartiles.
  sigma,        ///< A cell more than `factor` standard deviations from its column's mean.
  range,        ///< A cell outside the range that is given for its column.
  mahalanobis,  ///< A row whose squared distance exceeds chi-squared's limit at `alpha`.
  grubbs,       ///< A cell beyond the limit of Grubbs' two-sided test at `alpha`.
  dixon,        ///< A column's least or largest cell, by Dixon's two-sided Q test at `alpha`.
};

/// The value's name, as C++ spells it.
constexpr std::string_view name_of(outlier_rule rule) {
  switch (rule) {
    case outlier_rule::sigma:
      return "sigma";
    case outlier_rule::range:
      return "range";
    case outlier_rule::mahalanobis:
      return "mahalanobis";
    case outlier_rule::grubbs:
      return "grubbs";
    case outlier_rule::dixon:
      return "dixon";
    default:
      return "iqr";
  }
}

/// What `find_outliers` found, but for the distances. See `outlier_list`.
struct outlier_findings {
  outlier_rule rule = outlier_rule::iqr;  ///< The one used.
  std::optional<double> factor{};         ///< The one used, if the rule has one.
  std::optional<double> alpha{};          ///< Likewise.
  std::vector<index_t> rows{};            ///< The odd ones, ascending, counting from 0.

  std::vector<index_t> counts{};      ///< The odd cells in each of `rows`. Empty for `mahalanobis`.
  std::vector<value_range> fences{};  ///< Each column's ordinary values. Empty for `mahalanobis`.

  /// For `mahalanobis`: the rank of the covariance.
  index_t rank = 0;

  /// The critical value of the squared distance, of Grubbs' G or of Dixon's Q.
  std::optional<double> limit{};
  std::vector<warning> warnings{};
};

}  // namespace paraxis
