#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "paraxis/data/eigen.hpp"
#include "paraxis/stats/entry_points.hpp"
#include "paraxis/stats/outlier_list.hpp"

namespace paraxis {
/// The rows of `x` that are odd by one rule. Throws `invalid_input` for a `factor`, `alpha`, `ranges` or
/// `weights` that the rule does not take, or for a number of rows that it cannot judge: `mahalanobis` needs
/// 2, `grubbs` 3, and `dixon` 3 to 30.
template <detail::any_backend Backend, detail::matrix_input X>
outlier_list find_outliers(const Backend& backend, const X& x, const outlier_options& options = {}) {
  using T = detail::scalar_of<X>;
  detail::found_outliers found = detail::flag_outliers<T>(
      detail::executor_for(backend), detail::input<T, Backend>(x).table(options.weights), options);
  Eigen::VectorXd squared_distances = detail::eigen_vector<double>(found.squared_distances);
  return {std::move(found), std::move(squared_distances)};
}

}  // namespace paraxis
