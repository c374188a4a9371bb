#pragma once

#include <Eigen/Core>
#include <string>
#include <vector>

#include "paraxis/core/names.hpp"

namespace paraxis {

/// A variable whose values are classes.
struct categorical_variable {
  std::string name{};
  std::vector<std::string> levels{};
  std::vector<int> labels{};  ///< Each row's position in `levels`, or -1 for none.
};

/// Rows, variables or categories, placed on the principal axes. Matrices have a row for each point and a
/// column for each axis.
struct point_set {
  std::vector<std::string> names{};  ///< Empty if the points go by their numbers from 1.
  Eigen::MatrixXd coordinates{};
  Eigen::VectorXd distances{};  ///< To the origin, over all dimensions, kept or not.
  Eigen::VectorXd masses{};     ///< The weights in the fit; 0 for supplementary points.
  /// For the variables of a fit with a `metric`, their contributions, which the masses cannot give.
  Eigen::MatrixXd metric_shares{};

  /// The number of points.
  [[nodiscard]] index_t size() const { return coordinates.rows(); }
  /// A point's name, or its number from 1 if there are none.
  [[nodiscard]] std::string name(index_t point) const { return detail::name_at(names, point); }

  /// The cosine of the angle between a point and an axis. For a variable, it is the correlation with the
  /// scores. The indices count from 0, and are not checked.
  [[nodiscard]] double cosine(index_t point, index_t axis) const {
    return distances[point] == 0 ? 0 : coordinates(point, axis) / distances[point];
  }

  /// Every point's `cosine` with every axis.
  [[nodiscard]] Eigen::MatrixXd cosines() const {
    return Eigen::MatrixXd::NullaryExpr(size(), coordinates.cols(),
                                        [this](index_t point, index_t axis) { return cosine(point, axis); });
  }

  /// How well each axis shows each point, from 0 to 1.
  [[nodiscard]] Eigen::MatrixXd squared_cosines() const { return cosines().cwiseAbs2(); }

  /// Each point's share of each axis's variance. A column sums to 1, or is 0 for a null axis. In a
  /// `metric` M, variable j's share of axis u is u(j) (M u)(j), which can be negative.
  [[nodiscard]] Eigen::MatrixXd contributions() const {
    if (metric_shares.size() > 0) return metric_shares;
    Eigen::MatrixXd shares(size(), coordinates.cols());
    for (index_t axis = 0; axis < shares.cols(); ++axis) {
      auto column = shares.col(axis);
      column = (masses.array() > 0).select(masses.cwiseSqrt().cwiseProduct(coordinates.col(axis)), 0);
      const double norm = size() > 0 ? column.stableNorm() : 0;
      column = (column / (norm > 0 ? norm : 1)).cwiseAbs2();
    }
    return shares;
  }
};

/// Observations, with how far each is from the centre within the axes, and from the axes themselves.
struct row_set : point_set {
  Eigen::VectorXd t_squared{};   ///< Hotelling's: the sum of the squared scores, each over its variance.
  Eigen::VectorXd q_residual{};  ///< The squared distance to the span of the axes.
  double t_squared_limit = 0;    ///< Infinite where the rows are too few to set one.
  double q_residual_limit = 0;   ///< A share `alpha` of normal rows exceeds it.
};

/// What `interpret` makes of a PCA.
struct pca_interpretation {
  bool standardized = false;  ///< Whether the fit was.
  double alpha = 0;           ///< The chance that a normal row exceeds a limit.

  Eigen::VectorXd variances{};       ///< Of every axis of the model, however many the points are placed on.
  Eigen::VectorXd variance_ratio{};  ///< Each axis's share of the whole table's variance.
  Eigen::VectorXd cumulative_variance_ratio{};  ///< The running sum of those shares.

  row_set rows{};
  point_set variables{};
  row_set supplementary_rows{};
  point_set supplementary_variables{};
  point_set categories{};  ///< The mean row of each level that has any.

  Eigen::MatrixXd supplementary_values{};  ///< The supplementary variables, as they were given.
  std::vector<categorical_variable> categorical_variables{};  ///< As they were given.

  /// How many axes the points are placed on.
  [[nodiscard]] index_t axes() const { return rows.coordinates.cols(); }
};

}  // namespace paraxis
