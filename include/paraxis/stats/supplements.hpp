#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <string>
#include <vector>

#include "paraxis/core/partition.hpp"
#include "paraxis/data/eigen.hpp"
#include "paraxis/kmeans/assignment.hpp"
#include "paraxis/primitives/reductions/column_moments.hpp"
#include "paraxis/stats/entry_points.hpp"
#include "paraxis/stats/interpret_options.hpp"

// Supplementary rows, variables and categories, prepared for placing on a PCA's axes.
namespace paraxis::detail {

inline void require_fit(const interpret_options& options, index_t rows, index_t cols) {
  require_names(options.names, rows, cols);
  const supplement& more_rows = options.supplementary_rows;
  const supplement& more_variables = options.supplementary_variables;
  require(more_rows.values.rows() == 0 || more_rows.values.cols() == cols, "the supplementary rows have ",
          more_rows.values.cols(), " columns, but the table has ", cols);
  require(more_variables.values.cols() == 0 || more_variables.values.rows() == rows,
          "the supplementary variables have ", more_variables.values.rows(), " rows, but the table has ",
          rows);
  require_names(more_rows.names, more_rows.values.rows(), "supplementary row");
  require_names(more_variables.names, more_variables.values.cols(), "supplementary variable");
  for_each_stored(eigen_ref(more_rows.values), [&](index_t row, index_t col) {
    if (is_finite(more_rows.values(row, col))) return;
    throw invalid_entry(row, col, concat("NaN or infinity in supplementary row ", row, ", column ", col));
  });
  for (const categorical_variable& variable : options.categorical_variables) {
    require(std::ssize(variable.labels) == rows, "the categorical variable \"", variable.name, "\" has ",
            variable.labels.size(), " labels for ", rows, " rows");
    const auto [least, most] = std::ranges::minmax(variable.labels);
    require(least >= -1 && most < std::ssize(variable.levels), "the categorical variable \"", variable.name,
            "\" has ", variable.levels.size(), " levels, and a label of ", least < -1 ? least : most);
  }
}

/// The given names, or numbers that run on after the fitted ones.
inline std::vector<std::string> names_after(std::vector<std::string> given, index_t fitted, index_t count) {
  for (index_t i = std::ssize(given); i < count; ++i) given.push_back(std::to_string(fitted + i + 1));
  return given;
}

/// By their correlations with the scores, a few variables at a time.
template <class K>
point_set place_variables(const K& k, const Eigen::MatrixXd& values, const pca_interpretation& found,
                          const weights_ref& weights, double ddof) {
  const index_t axes = found.axes();
  point_set set{{},
                Eigen::MatrixXd(values.cols(), axes),
                Eigen::VectorXd(values.cols()),
                Eigen::VectorXd::Zero(values.cols())};
  const partition groups{values.cols(), 32};
  for (index_t i = 0; i < groups.count(); ++i) {
    const index_t first = groups.first(i);
    const index_t count = groups.size(i);
    auto joined = eigen_matrix<Eigen::MatrixXd>(values.rows(), count + axes);
    joined << values.middleCols(first, count), found.rows.coordinates;
    stored_matrix<double> correlation;
    try {
      const column_moments<double> moments =
          moments_from(correlate_table(k, {eigen_ref(joined).read_only(), weights}, correlation));
      set.distances.segment(first, count) = moments.deviation(ddof).head(count);
    } catch (const non_finite_value& fault) {
      throw invalid_entry(fault.row(), first + fault.column(),
                          concat("NaN or infinity in row ", fault.row(), " of supplementary variable ",
                                 first + fault.column()));
    }
    set.coordinates.middleRows(first, count) =
        eigen_copy<Eigen::MatrixXd>(correlation.ref().block(0, count, count, axes));
  }
  if (found.standardized) set.distances = set.distances.cwiseSign();
  set.coordinates = set.distances.asDiagonal() * set.coordinates;
  return set;
}

/// The mean row of each level that holds any weight. A level is named with its variable if there are several,
/// unless it reads as "dose = 2" already.
template <class Backend, class X>
supplement category_means(const Backend& backend, const X& x, const interpret_options& options) {
  supplement means{Eigen::MatrixXd(0, x.cols())};
  const bool are_several = options.categorical_variables.size() > 1;
  for (const categorical_variable& variable : options.categorical_variables) {
    const auto levels = static_cast<int>(variable.levels.size());
    std::vector<int> labels = variable.labels;
    std::ranges::replace(labels, -1, levels);
    const Eigen::MatrixX<scalar_of<X>> start = Eigen::MatrixX<scalar_of<X>>::Zero(levels + 1, x.cols());
    const auto update = update_centroids(backend, x, labels, start, options.weights);
    index_t next = means.values.rows();
    means.values.conservativeResize(next + (update.weights.head(levels).array() > 0).count(), x.cols());
    for (int level = 0; level < levels; ++level) {
      if (update.weights[level] == 0) continue;
      means.values.row(next++) = update.centroids.row(level).template cast<double>();
      const std::string& name = variable.levels[level];
      means.names.push_back(
          (are_several && name.find(" = ") == std::string::npos ? variable.name + ": " : "") + name);
    }
  }
  return means;
}

}  // namespace paraxis::detail
