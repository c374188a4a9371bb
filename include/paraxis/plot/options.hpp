#pragma once

#include <Eigen/Core>
#include <array>
#include <string>
#include <vector>

#include "paraxis/core/names.hpp"
#include "paraxis/core/optional_count.hpp"
#include "paraxis/core/value_range.hpp"

namespace paraxis::plot {

struct chart_options {
  std::string title{};  ///< None by default, since a paper has captions.
};

/// The points whose value lies in a range.
struct values_within {
  Eigen::VectorXd values{};  ///< One for each fitted point, and optionally each supplementary one after them.
  value_range range{};
};

/// Which points a plot leaves out. Positions run over the fitted points, then the supplementary ones, and for
/// rows then the categories.
struct hiding {
  std::vector<index_or_name> points{};  ///< By name or position.
  std::vector<values_within> ranges{};  ///< By a value, such as a column of the table.
  /// Of the rest, show only this many fitted points, and as many supplementary ones: those that the plane
  /// represents best. For variables it is 30 by default.
  optional_count top{};
};

/// A plot that is given these throws `invalid_input` unless `axes` are two different ones of those
/// interpreted, or if a point to hide does not exist.
struct plane_options {
  std::array<index_t, 2> axes{0, 1};  ///< Across and up, counting from 0.
  hiding hidden_rows{};               ///< Rows to leave out.
  hiding hidden_variables{};          ///< Variables to leave out.
  /// How many rows to name, from the outermost in. By default all of up to 60 (25 in a biplot), or else 10.
  optional_count named_rows{};
  std::string title{};  ///< None by default.
};

}  // namespace paraxis::plot
